"""Read a table as people save it. docs/own-data.md gives the rules."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.errors import InputError, first_few, nearest
from mklrepro.reading.column import RawColumn
from mklrepro.reading.formats import read_contents
from mklrepro.reading.grid import read_grid
from mklrepro.reading.options import Options
from mklrepro.reading.roles import Role, guess_role
from mklrepro.reading.spelling import name_key, tidy


def read_table(
    path: str | Path,
    *,
    drop: Iterable[str] = (),
    nominal: Iterable[str] = (),
    identifiers: Iterable[str] = (),
    indicators: Iterable[str] = (),
    keep_case: Iterable[str] = (),
    missing: Iterable[str] = (),
    not_missing: Iterable[str] = (),
    header: int | Iterable[int] = (),
    skip: int | Iterable[int] | None = None,
    transpose: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    verbose: bool = True,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, ARFF, SPSS or Stata file into float and categorical columns.

    Empty columns, identifiers, dates and free text are left out. Each keyword overrules a guess.

    Parameters
    ----------
    drop, identifiers : list of str
        Columns to leave out.
    nominal : list of str
        Columns that are categories, whatever they hold.
    indicators : list of str
        Columns to keep, though they look like identifiers, dates or free text.
    keep_case : list of str
        Columns in which spellings are not merged, so that "a" and "A" differ.
    missing, not_missing : list of str
        More spellings of a gap, and usual ones that are values here.
    header : int or list of int
        The line with the names, from 1. Several lines are joined.
    skip : int or list of int, optional
        The lines to leave out. No units, totals or notes are then guessed.
    transpose : bool
        The cases stand in columns.
    separator, decimal, encoding, sheet : str, optional
        Such as ";", ",", "cp1250" and "Sheet2".
    verbose : bool
        Print how the file and each column were read.

    Examples
    --------
    >>> X = read_table("patients.csv", nominal=["stage"], missing=["n.d."])  # doctest: +SKIP
    >>> y = X.pop("outcome")  # doctest: +SKIP
    """
    options: dict[str, Any] = {key: value for key, value in locals().items() if key != "verbose"}
    table = RawTable(**options)
    X = table.typed(verbose=verbose)
    if X.columns.empty:
        raise InputError(
            f"{path} yields no column: {table.why_left_out()}. Is the separator right?"
            " Name columns to keep as indicators."
        )
    return X.reset_index(drop=True)


class RawTable:
    """A file's cells under their column names, with no types yet."""

    def __init__(self, path: str | Path, **options: Any) -> None:
        self.path, self.options = Path(path), Options(**options)
        contents = read_contents(self.path, self.options)
        grid = read_grid(self.path, contents, self.options)
        self.lines, self.place, self.separator = grid.lines, grid.place, contents.separator
        self._opening = [f"{self.path}: {len(grid.lines)} rows; {contents.how}.", *grid.notes]
        gaps = self.options.missing, self.options.not_missing
        self.columns = {
            name: RawColumn(name, cells, (grid.place, grid.lines), *gaps, name in contents.nominal)
            for name, cells in grid.columns.items()
        }
        self._marks = {mark for column in self.columns.values() for mark in column.decimal_marks()}
        self._roles: dict[str, Role | None] = {}
        for name in [*self.options.indicators, *self.options.nominal]:
            self._roles[self.find(name)] = None
        for name in map(self.find, self.options.identifiers):
            column = self.columns[name]
            repeats = column.counts[column.known].max(initial=0) > 1
            self._roles[name] = Role.REPEATING if repeats else Role.IDENTIFIER

    def find(self, name: str) -> str:
        """The column of that name, in whatever letter case and with whatever word separators."""
        if name in self.columns:
            return name
        matches = [column for column in self.columns if name_key(column) == name_key(name)]
        if not matches:
            raise InputError(f"{self.path} has no column {name!r}. {nearest(name, self.columns)}")
        if len(matches) > 1:
            raise InputError(f"{self.path}: {name!r} could be {' or '.join(map(repr, matches))}.")
        return matches[0]

    def role(self, name: str) -> Role | None:
        if name not in self._roles:
            self._roles[name] = guess_role(self.columns[name])
        return self._roles[name]

    def identifiers(self) -> list[str]:
        return [n for n in self.columns if self.role(n) in (Role.IDENTIFIER, Role.REPEATING)]

    def cells(self, name: str) -> pd.Series:
        """As they are written."""
        return pd.Series(["" if c is None else tidy(c) for c in self.columns[name].cells()])

    def numbers(self, name: str) -> np.ndarray:
        try:
            return self.columns[name].numbers(self._possible_marks(self.columns[name]))
        except InputError as error:
            raise InputError(f"{self.path}, {error}") from None

    def categories(self, name: str) -> pd.Categorical:
        return self.columns[name].categories(self._keeps_case(name))

    def typed(self, nominal: str = "", apart: str = "", verbose: bool = True) -> pd.DataFrame:
        """By line. The column `nominal` is kept as categories, and `apart` is left out."""
        dropped = {*map(self.find, self.options.drop)}
        forced = {nominal, *map(self.find, self.options.nominal)}
        columns, notes = {}, {}
        for name, column in self.columns.items():
            if name in dropped or name == apart:
                notes[name] = "left out, as asked"
            elif column.is_empty:
                notes[name] = "left out: it is empty"
            elif name != nominal and (role := self.role(name)):
                notes[name] = f"left out: {role.value} (--indicators)"
            else:
                is_nominal = name in forced or column.is_declared or not column.looks_numeric
                columns[name] = self.categories(name) if is_nominal else self.numbers(name)
                notes[name] = self.describe(name, columns[name]) if verbose else ""
        if verbose:
            self.print_notes(notes)
        return pd.DataFrame(columns, index=self.lines, copy=False)

    def print_notes(self, notes: dict[str, str]) -> None:
        width = min(40, max(map(len, notes), default=0))
        print(*self._opening, *(f"  {name:<{width}}  {n}" for name, n in notes.items()), sep="\n")

    def describe(self, name: str, values: Any) -> str:
        """What the column was read as, with each guess and the flag that overrules it."""
        column, notes = self.columns[name], []
        if isinstance(values, pd.Categorical):
            notes.append(f"nominal ({first_few(list(values.categories), 6)})")
            levels = column.levels(self._keeps_case(name))
            if merged := [" = ".join(spellings) for spellings in levels if len(spellings) > 1]:
                notes.append(f"merged {first_few(merged, 3)} (--keep-case)")
        elif not np.isnan(values).all():
            unit = f" {column.unit} (--nominal)" if column.unit else ""
            notes.append(f"number, {np.nanmin(values):g} to {np.nanmax(values):g}{unit}")
        if gaps := pd.isna(values).sum():
            spelled = ", ".join(map(repr, column.gap_spellings()))
            notes.append(
                f"{gaps} missing" + (f", with {spelled} (--not-missing)" if spelled else "")
            )
        return ", ".join(notes)

    def why_left_out(self) -> str:
        roles = {name: role for name in self.columns if (role := self.role(name))}
        reasons = [f"{name!r} is left out, as {role.value}" for name, role in roles.items()]
        return first_few(reasons, 2) or "all are empty or dropped"

    def _keeps_case(self, name: str) -> bool:
        return name in map(self.find, self.options.keep_case)

    def _possible_marks(self, column: RawColumn) -> list[str]:
        """For cells such as 1,234 and 1.234, which their own column leaves open."""
        if self.options.decimal:
            return [self.options.decimal]
        if self._marks == {"."} or column.decimal_marks():
            return ["."]
        if self._marks == {","}:
            # Laboratories export 1.010 beside weights that were typed as 60,5.
            return [".", ","] if column.has_grouped_digits(".") else [","]
        if self.separator in (",", None):
            return ["."]
        return [".", ","] if self.separator == ";" or column.has_grouped_digits(",") else ["."]
