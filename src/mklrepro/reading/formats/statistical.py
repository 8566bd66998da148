"""SPSS and Stata files, through pandas. Value labels become categories."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from mklrepro.errors import InputError
from mklrepro.reading.formats.contents import Contents, Rows


def read_spss(path: Path, encoding: str | None) -> Contents:
    options = {"encoding": encoding} if encoding else {}
    return _contents(path, "SPSS", lambda: pd.read_spss(path, **options))


def read_stata(path: Path) -> Contents:
    return _contents(path, "Stata", lambda: pd.read_stata(path))


def _contents(path: Path, kind: str, read: Callable[[], pd.DataFrame]) -> Contents:
    try:
        with warnings.catch_warnings(action="ignore"):
            table = read()
    except MemoryError:
        raise
    except Exception as error:  # These readers share no base class for their errors.
        cause = " ".join(str(error).split())
        raise InputError(f"{path} cannot be read as a file of {kind} ({cause}).") from None
    # A column with labels for a few codes alone is left to the usual rules.
    labelled = table.select_dtypes("category").items()
    nominal = [name for name, c in labelled if all(isinstance(v, str) for v in c.cat.categories)]
    rows = [list(table), *([_cell(v) for v in row] for row in table.astype(object).to_numpy())]
    return Contents(iter([Rows(range(len(rows)), rows)]), kind, None, True, nominal)


def _cell(value: Any) -> Any:
    return None if pd.isna(value) else value if type(value) in (int, float) else str(value)
