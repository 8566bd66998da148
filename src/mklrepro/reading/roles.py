"""Tell the columns that are no measurements: identifiers, dates and free text."""

import re
from enum import Enum

import numpy as np
import pandas as pd

from mklrepro.reading.column import RawColumn
from mklrepro.reading.spelling import fold

_ID_NAMES = [
    r"(^|[\W_])(id|identifier|mrn)$|^id[\W_]|[编序]号",
    r"^(no\.?|nr\.?|#|index|seqn|(p|e|pat|pt|u?subj|study)id|(nhs|hospital)[\W_]?(no|number))$",
    r"^(patient|subject|participant|case|sample|record)[\W_]?(id|no\.?|nr\.?|number|code|name)?$",
]
_ID_NAME = re.compile("|".join(_ID_NAMES))
_UNNAMED = re.compile(r"column 1|unnamed: 0|\.\.\.1|row|row\.?names?")
_FILE = re.compile(r".*\w\.[a-z][a-z0-9]{1,4}")
_MONTH = r"(?:[^\W\d_]{3,10}\.?)"
_NAMED_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY, _YEAR = r"(?:[012]?\d|3[01])", r"(?:19|20)\d\d"
_TIME = r"[012]?\d:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)?"
_DAYS = [
    rf"{_YEAR}[-/.年] ?[01]?\d(?:(?:[-/.月] ?{_DAY}[日.]?)|月)",
    rf"{_YEAR}[-/][01]\d|[01]?\d/{_YEAR}",
    rf"{_DAY}[-/.] ?{_DAY}[-/.] ?(?:{_YEAR}|\d\d)",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[-/ ]?(?:de |of )?{_MONTH}[-/, ]*(?:de )?(?:{_YEAR}|\d\d)",
    rf"{_NAMED_MONTH}[-/ ]?(?:{_DAY}(?:st|nd|rd|th)?[-/, ]+)?(?:{_YEAR}|\d\d)",
    rf"{_DAY}[- ]{_NAMED_MONTH}|{_YEAR}[-/ ]{_NAMED_MONTH}[-/ ]{_DAY}",
]
_DATE = re.compile(
    rf"(?:{_MONTH},? )?(?:{'|'.join(_DAYS)})(?:[t, ]+{_TIME} ?(?:z|utc|gmt|[+-][\d:]+)?)?"
    rf"|(?!1:\d+$){_TIME}"  # 1:40 is a titre.
)
_DATE_NAME = re.compile(r"(^|[\W_])(date|datum|dob)($|[\W_])|日期")
# With fewer rows or values than this, a pattern may be chance.
_FEW = 10


class Role(Enum):
    """The values finish the sentence "It is left out:"."""

    IDENTIFIER = "it looks like an identifier"
    REPEATING = "it looks like an identifier that repeats"
    DATE = "it holds dates or times"
    TEXT = "it is text, and mostly differs from row to row"


def guess_role(column: RawColumn) -> Role | None:
    """None for an indicator."""
    if column.is_declared:
        return None
    name, texts = fold(column.name), [] if column.is_plain else list(map(fold, column.texts))
    is_named = bool(_ID_NAME.search(name) or re.search(r"[a-z]I[dD]$", column.name))
    are_dates = 2 * sum(bool(_DATE.fullmatch(text)) for text in texts[:200]) > len(texts[:200])
    if are_dates and "hla" not in name:  # Alleles are written as 15:01.
        return Role.DATE
    if texts and all(map(_FILE.fullmatch, texts)) and not column.unit:
        is_named = True
    if column.looks_numeric and not (is_named and texts and not column.unit and _has_text(column)):
        return _role_of_numbers(column.rough(), name, is_named)
    filled, distinct = column.counts[column.known].sum(), len(set(texts))
    if is_named or _UNNAMED.fullmatch(name) or _are_codes_in_runs(column, texts):
        return _named_role(filled, distinct)
    if filled >= _FEW and distinct >= 0.95 * filled:
        return Role.IDENTIFIER
    return Role.TEXT if distinct > 2 * _FEW and 2 * distinct > filled else None


def _has_text(column: RawColumn) -> bool:
    """Codes such as 17a among whole numbers. Beside fractions, text is a stray."""
    values = column.rough()[np.isin(column.codes, column.known)]
    return bool(np.isnan(values).any() and not (np.nan_to_num(values) % 1).any())


def _named_role(filled: int, distinct: int) -> Role | None:
    """A few codes that repeat, as in treatment_id, are an indicator."""
    if distinct == filled:
        return Role.IDENTIFIER
    return Role.REPEATING if distinct > _FEW or 2 * distinct > filled else None


def _are_codes_in_runs(column: RawColumn, texts: list[str]) -> bool:
    """As P01, P01, P02, P02: each code's rows stand together."""
    are_codes = len(texts) > 2 * _FEW and all(re.search(r"\d", text) for text in texts)
    return are_codes and int(np.count_nonzero(np.diff(column.codes))) < len(column.distinct) - 1


def _role_of_numbers(values: np.ndarray, name: str, is_named: bool) -> Role | None:
    values = values[np.isfinite(values)]
    if not len(values) or (values != np.rint(values)).any():
        return None
    low, high = values.min(), values.max()
    digits = pd.Series(values[:200]).map("{:08.0f}".format)
    for form in ("%Y%m%d", "%d%m%Y", "%m%d%Y") if low > 1e6 and high < 32e6 else ():
        if pd.to_datetime(digits, format=form, errors="coerce").dt.year.between(1900, 2099).all():
            return Role.DATE
    # Excel counts days from 1900. The narrower span is that of the years 2000 to 2039.
    if low > 3000 and high < 80_000 and _DATE_NAME.search(name):
        return Role.DATE
    if low >= 36_526 and high <= 51_135 and len(values) >= _FEW and not is_named:
        return Role.DATE
    if is_named or _UNNAMED.fullmatch(name):
        role = _named_role(len(values), len(pd.unique(values)))
        return role if is_named or role is Role.IDENTIFIER else None
    # A running number may have lost rows. Sorted ages start later than it, and are fewer.
    is_running = (
        len(values) >= _FEW and (np.diff(values) > 0).all() and high - low < 3 * len(values)
    )
    return Role.IDENTIFIER if is_running and not (10 <= low < 100 and high < 120) else None
