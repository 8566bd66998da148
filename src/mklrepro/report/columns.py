"""A table's column as readers see it."""

import re
from typing import NamedTuple

_NUMERIC = re.compile(r"–?|(≥ )?[+-]?\d([-+\d.,e ±×%()/]|to)*")


class ShownColumn(NamedTuple):
    """`bold` holds row numbers."""

    name: str
    cells: list[str]
    bold: set[int]

    @property
    def is_numeric(self) -> bool:
        return bool(self.cells) and all(map(_NUMERIC.fullmatch, self.cells))

    @property
    def is_prose(self) -> bool:
        return any(len(cell) > 40 for cell in self.cells)
