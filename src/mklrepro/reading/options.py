"""What a user can say of a file. Each option overrules a guess; docs/own-data.md has the rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from mklrepro.errors import InputError

_LISTS = ("drop", "nominal", "identifiers", "indicators", "keep_case", "missing", "not_missing")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass
class Options:
    drop: Sequence[str] = ()
    nominal: Sequence[str] = ()
    identifiers: Sequence[str] = ()
    indicators: Sequence[str] = ()
    keep_case: Sequence[str] = ()
    missing: Sequence[str] = ()
    not_missing: Sequence[str] = ()
    header: Sequence[int] = ()
    skip: Sequence[int] | None = None
    transpose: bool = False
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for name in _LISTS:
            setattr(self, name, [str(item) for item in _listed(getattr(self, name))])
        self.header = _lines("header", self.header)
        self.skip = None if self.skip is None else _lines("skip", self.skip)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.separator is not None:
            self.separator = _SEPARATORS.get(self.separator, self.separator)
            if len(self.separator) != 1 or self.separator in '"\r\n':
                raise InputError(
                    f"separator must be one character, 'tab' or 'space', not {self.separator!r}."
                )


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _lines(name: str, lines: Any) -> list[int]:
    if not all(isinstance(line, int) and line > 0 for line in _listed(lines)):
        raise InputError(f"{name} must hold line numbers, from 1, not {lines!r}.")
    return sorted(set(_listed(lines)))
