"""What every format is turned into."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mklrepro.errors import InputError

MAX_BYTES = 200 * 10**6


class Rows(NamedTuple):
    """Some rows, and the line on which each starts."""

    lines: Sequence[int]
    cells: list[list[Any]]


@dataclass
class Contents:
    """Cells are text if there is a `separator`. Otherwise they may be numbers, or None for gaps.

    With `has_header`, the first row holds the names, and all others data. `nominal` names the
    columns whose values the file declares. `how` says what was found out about the file.
    `text` is the whole of a file with a separator, in UTF-8.
    """

    batches: Iterator[Rows]
    how: str
    separator: str | None = None
    has_header: bool = False
    nominal: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    text: bytes = b""


def check_size(path: Path, size: int, state: str = "") -> None:
    if size > MAX_BYTES:
        limit = MAX_BYTES // 10**6
        raise InputError(f"{path} takes {size / 1e6:,.0f} MB{state}; the limit is {limit} MB.")
