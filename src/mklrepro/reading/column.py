"""From one column of cells to numbers or categories."""

import re
import unicodedata
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.errors import InputError

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", "-", "–", "—"}
_EXPONENT = r"(?:[eE][+-]?\d+)?"
# By decimal mark. Digits may be grouped in threes, by the other mark, a space or an apostrophe.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        + _EXPONENT
    )
    for mark, other in (".,", ",.")
}
_WITH_UNIT = re.compile(r"[$€£¥]? ?[+-]?\d[\d.,]* ?\D{0,8}")
_CENSORED = re.compile(r"[<>≤≥]=? ?[+-]?[\d.,]+")


def tidy(cell: Any) -> str:
    """A cell's text, with single spaces and composed accents."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(unicodedata.normalize("NFC", str(cell)).replace("\u200b", "").split())


def fold(cell: Any) -> str:
    """The key under which spellings of one name or category agree."""
    return unicodedata.normalize("NFKC", tidy(cell)).casefold()


def name_key(name: str) -> str:
    """The key under which spellings of one column name agree: Node count and node_count."""
    return re.sub(r"[ _-]+", " ", fold(name))


def _plain(cell: str) -> str:
    return fold(cell).replace("−", "-")


def _readings(text: str) -> dict[str, float]:
    """The number that a cell stands for, under each decimal mark that can read it."""
    return {
        mark: float(re.sub(rf"[^\de+\-{mark}]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }


class RawColumn:
    """One column: its distinct cells that are not missing, and the lines where they stand."""

    def __init__(self, cells: pd.Series, missing: set[str]) -> None:
        self.name, self.lines = cells.name, cells.index
        self.codes, self.distinct = pd.factorize(cells, use_na_sentinel=False)
        self.known = [k for k, cell in enumerate(self.distinct) if fold(cell) not in missing]
        self.counts = np.bincount(self.codes)
        self.readings = {
            k: _readings(_plain(cell)) if isinstance(cell, str) else dict.fromkeys(".,", cell)
            for k, cell in ((k, self.distinct[k]) for k in self.known)
        }

    def decimal_marks(self) -> set[str]:
        """The marks that some cell of this column allows alone."""
        return {mark for found in self.readings.values() if len(found) == 1 for mark in found}

    def looks_numeric(self) -> bool:
        """Numbers alone, or with strays or units. A few codes such as 1, 2a, 2b are categories."""
        numbers = [k for k, found in self.readings.items() if found]
        if len(numbers) == len(self.known):
            return True
        censored = any(_CENSORED.fullmatch(tidy(self.distinct[k])) for k in self.known)
        mostly = 2 * self.counts[numbers].sum() > self.counts[self.known].sum()
        measured = sum(bool(_WITH_UNIT.fullmatch(tidy(self.distinct[k]))) for k in self.known)
        return measured > 10 or (bool(numbers) and (mostly or censored))

    def numbers(self, file_marks: set[str], default_mark: str | None) -> np.ndarray:
        """`file_marks` come from the other columns, and settle a cell such as 1,234."""
        own = self.decimal_marks()
        marks = own if len(own) == 1 else file_marks if len(file_marks) == 1 else {default_mark}
        mark = next(iter(marks))
        values = np.full(len(self.distinct), np.nan)
        for k, found in self.readings.items():
            if not found:
                raise self._fault(
                    k,
                    "is not a number. Correct it, declare it with --missing, "
                    "or pass the column to --nominal or --drop.",
                )
            if len(set(found.values())) > 1 and mark is None:
                raise self._fault(k, "may have a decimal or a thousands mark. Set --decimal.")
            if len(own) > 1 and "." not in found:
                raise self._fault(k, "has a decimal comma, but other cells have a point.")
            values[k] = found.get(mark or ".", next(iter(found.values())))
            if np.isinf(values[k]):
                raise self._fault(k, "is too large.")
        return values[self.codes]

    def categories(self) -> pd.Categorical:
        """Spellings that differ in case or spaces are one category, named by the commonest."""
        spellings: dict[str, Counter[str]] = {}
        for k in self.known:
            spellings.setdefault(self._key(k), Counter())[self._text(k)] += self.counts[k]
        keys = {key: code for code, key in enumerate(sorted(spellings))}
        codes = np.full(len(self.distinct), -1)
        codes[self.known] = [keys[self._key(k)] for k in self.known]
        names = [spellings[key].most_common(1)[0][0] for key in keys]
        return pd.Categorical.from_codes(codes[self.codes], names)

    def _text(self, k: int) -> str:
        return re.sub(r"^([+-]?\d+)[.,]0{1,2}$", r"\1", tidy(self.distinct[k]))

    def _key(self, k: int) -> str:
        return fold(self._text(k))

    def _fault(self, k: int, problem: str) -> InputError:
        line = self.lines[np.argmax(self.codes == k)]
        return InputError(f"line {line}, column {self.name!r}: {self.distinct[k]!r} {problem}")
