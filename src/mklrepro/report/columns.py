"""A table's column as readers see it."""

import re
from dataclasses import dataclass
from functools import cached_property

_NUMERIC = re.compile(r"–?|(≥ )?[+-]?\d([-+\d.,e ±×%()/]|to)*")


@dataclass(eq=False)
class ShownColumn:
    """`bold` holds row numbers."""

    name: str
    cells: list[str]
    bold: set[int]

    @cached_property
    def is_numeric(self) -> bool:
        return bool(self.cells) and all(map(_NUMERIC.fullmatch, self.cells))

    @cached_property
    def is_prose(self) -> bool:
        return any(len(cell) > 40 for cell in self.cells)
