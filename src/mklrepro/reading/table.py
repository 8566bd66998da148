"""Read a table as people save it. docs/own-data.md gives the rules."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from mklrepro.errors import InputError, first_few, nearest
from mklrepro.reading.column import MISSING, RawColumn, fold, name_key
from mklrepro.reading.formats import read_contents
from mklrepro.reading.header import under_header

_ID_NAME = re.compile(r"(^|[\W_])(id|identifier|mrn)$|^(id[\W_].*|no\.?|nr\.?|#|index)$|[编序]号")


def read_table(
    path: str | Path,
    *,
    drop: Iterable[str] = (),
    nominal: Iterable[str] = (),
    missing: Iterable[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    verbose: bool = True,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or ARFF file into float and categorical columns.

    Columns in `drop` are left out, as are empty ones and identifiers. Those in `nominal` are
    categories even if they hold numbers. `missing` adds spellings of a missing value. `decimal`,
    `encoding` and `sheet` settle what a file leaves unclear. `verbose` prints how each column
    was read.
    """
    table = RawTable(path, missing, decimal, encoding, sheet)
    return table.typed(drop, nominal, verbose=verbose).reset_index(drop=True)


class RawTable:
    """A file's cells under their column names, indexed by line number, with no types yet."""

    def __init__(
        self,
        path: str | Path,
        missing: Iterable[str] = (),
        decimal: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {decimal!r}.")
        self.path = Path(path)
        self.contents = read_contents(self.path, encoding, sheet)
        self.cells = under_header(self.path, self.contents)
        spellings = MISSING | set(map(fold, _listed(missing)))
        self.columns = {name: RawColumn(cells, spellings) for name, cells in self.cells.items()}
        found = (mark for cells in self.columns.values() for mark in cells.decimal_marks())
        self.marks = {decimal} if decimal else set(found)

    def find(self, name: str) -> str:
        """The column of that name, in whatever letter case and with whatever word separators."""
        matches = [column for column in self.columns if name_key(column) == name_key(name)]
        if not matches:
            raise InputError(f"{self.path} has no column {name!r}. {nearest(name, self.columns)}")
        if name not in matches and len(matches) > 1:
            raise InputError(f"{self.path}: {name!r} could be {' or '.join(map(repr, matches))}.")
        return name if name in matches else matches[0]

    def numbers(self, name: str) -> np.ndarray:
        # Where commas do not separate cells, 1,234 and 1.234 can each mean two things.
        default = "." if self.contents.separator in (",", None) else None
        if default is None and not any("," in str(cell) for cell in self.columns[name].distinct):
            default = None if self.contents.separator == ";" else "."
        try:
            return self.columns[name].numbers(self.marks, default)
        except InputError as error:
            raise InputError(f"{self.path}, {error}") from None

    def typed(
        self, drop: Iterable[str] = (), nominal: Iterable[str] = (), verbose: bool = True
    ) -> pd.DataFrame:
        dropped, forced = ({self.find(n) for n in _listed(names)} for names in (drop, nominal))
        columns, notes = {}, {}
        for name, cells in self.columns.items():
            if name in dropped or not cells.known:
                notes[name] = "left out" + (", as asked" if name in dropped else ": it is empty")
            elif name not in forced and self.is_identifier(name):
                notes[name] = "left out: it looks like an identifier"
            else:
                is_nominal = (
                    name in forced or name in self.contents.nominal or not cells.looks_numeric()
                )
                columns[name] = cells.categories() if is_nominal else self.numbers(name)
                notes[name] = _describe(pd.Series(columns[name]))
        if verbose:
            print(f"{self.path}: {len(self.cells)} rows")
            width = max(map(len, notes))
            print("\n".join(f"  {name:<{width}}  {note}" for name, note in notes.items()))
        return pd.DataFrame(columns, index=self.cells.index)

    def is_identifier(self, name: str) -> bool:
        """Nearly all different, and text, or a running number, or named like an identifier."""
        cells = self.columns[name]
        filled, named = cells.counts[cells.known].sum(), _ID_NAME.search(fold(name))
        if (named or re.search(r"[a-z]I[dD]$", name)) and 2 * len(cells.known) > filled:
            return True
        if filled < 10 or len(cells.known) < 0.95 * filled:
            return False
        if not cells.looks_numeric():
            return True
        values = [found.get(".", np.nan) for found in cells.readings.values()]
        return bool((np.diff(values) == 1).all())


def _listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _describe(values: pd.Series) -> str:
    gaps = f", {count} missing" if (count := values.isna().sum()) else ""
    if values.dtype != "category":
        return f"number, {values.min():g} to {values.max():g}{gaps}"
    names = list(values.cat.categories)
    return f"nominal ({first_few(names, 6)}){gaps}"
