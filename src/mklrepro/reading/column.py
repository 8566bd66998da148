"""From one column of cells to numbers or categories."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mklrepro.errors import InputError
from mklrepro.reading.numbers import is_censored, plain_readings, readings, split_unit
from mklrepro.reading.spelling import fold, tidy

_DASHES = {"-", "--", "–", "—"}
MISSING = {"", "na", "n/a", "nan", "null", "?", ".", "#n/a", "#null!", "#div/0!", "#value!"}
MISSING |= {f"[{words}]" for words in ("not available", "not applicable", "not evaluated")}
MISSING |= _DASHES
_SIGNS = re.compile(r"[-+±–—/() ]+")
_GRADE = re.compile(r"[-+±/() ]*[+±][-+±/() ]*|\(?[1-4] ?\+\)?|\+[1-4]")
_ALLELES = re.compile(r"([a-z])/?\1")
_BOOLEANS = {"false": 0, "true": 1}


def plain_gaps(missing: Sequence[str], not_missing: Sequence[str]) -> set[str]:
    """The usual ways to write each gap."""
    gaps = (MISSING - set(map(fold, not_missing))) | set(map(fold, missing))
    return {*gaps, *map(str.upper, gaps), *missing, "NaN" if "nan" in gaps else ""}


class Parsed(NamedTuple):
    """A column that pandas has read: as numbers with these `spellings` of a gap, or as text."""

    readings: dict[str, np.ndarray] | None
    spellings: list[str]
    text: Callable[[], pd.Series]

    def gaps(self) -> np.ndarray:
        if self.readings:
            return np.isnan(next(iter(self.readings.values())))
        return (self.text() == "").to_numpy()


class RawColumn:
    """One column's cells: a list, their texts packed into one with NUL between them, or `Parsed`.

    Only `None` and `missing` are gaps in a column whose values the file declares.
    """

    def __init__(
        self,
        name: str,
        cells: str | list[Any] | Parsed,
        places: tuple[str, np.ndarray],
        missing: Sequence[str] = (),
        not_missing: Sequence[str] = (),
        is_declared: bool = False,
    ) -> None:
        self.name, self._cells, self._places, self.is_declared = name, cells, places, is_declared
        self._missing = set(map(fold, missing))
        self._guessed = set() if is_declared else MISSING - set(map(fold, not_missing))
        # A number that stands for a gap has many spellings: -99, -99.0.
        self._codes_for_gaps = {x for text in missing for x in readings(text).values()}
        self._plain = cells.readings if isinstance(cells, Parsed) else None
        if isinstance(cells, str):
            self._plain = plain_readings(cells, plain_gaps(missing, not_missing))

    def cells(self) -> list[Any]:
        if isinstance(self._cells, Parsed):
            return self._cells.text().tolist()
        return self._cells.split("\0") if isinstance(self._cells, str) else self._cells

    @cached_property
    def _factorised(self) -> tuple[np.ndarray, list[Any]]:
        if isinstance(self._cells, Parsed):
            codes, distinct = pd.factorize(self._cells.text())
        else:
            codes, distinct = pd.factorize(np.array(self.cells(), object))
        return np.where(codes < 0, len(distinct), codes), [*distinct, None]

    @property
    def codes(self) -> np.ndarray:
        return self._factorised[0]

    @property
    def distinct(self) -> list[Any]:
        return self._factorised[1]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def known(self) -> list[int]:
        """The positions in `distinct` of the cells that are no gaps."""
        keys, gaps = [fold(cell) for cell in self.distinct[:-1]], self._guessed
        if any(_GRADE.fullmatch(key) for key in keys):
            gaps = gaps - _DASHES
        gaps = gaps | self._missing
        return [k for k, key in enumerate(keys) if key not in gaps]

    @property
    def texts(self) -> list[str]:
        return [tidy(self.distinct[k]) for k in self.known]

    @property
    def is_plain(self) -> bool:
        return self._plain is not None

    @property
    def is_empty(self) -> bool:
        return bool(np.isnan(self.rough()).all()) if self._plain else not self.known

    def gap_spellings(self) -> list[str]:
        """Those that were guessed, other than a blank."""
        if self._plain and isinstance(self._cells, Parsed):
            found = set(self._cells.spellings)
        elif self._plain:
            rows = np.flatnonzero(np.isnan(self.rough()))
            cells = self.cells() if len(rows) else []
            found = {cells[k] for k in rows}
        else:
            found = set(self.distinct[:-1]) - {self.distinct[k] for k in self.known}
        return sorted({tidy(cell) for cell in found if fold(cell) not in {"", *self._missing}})

    @cached_property
    def unit(self) -> str:
        """The unit or percent sign that every cell has, if there is one."""
        if self._plain or not self.known or not split_unit(self.distinct[self.known[0]]):
            return ""
        found = [split_unit(self.distinct[k]) or ("", "") for k in self.known]
        is_shared = len({unit.casefold() for _, unit in found}) == 1
        is_shared &= not re.fullmatch("[a-c]", found[0][1]) or len(found) > 4  # Stages: 1a, 2a.
        return found[0][1] if is_shared and all(readings(digits) for digits, _ in found) else ""

    @cached_property
    def _readings(self) -> dict[int, dict[str, float]]:
        cells = {k: self.distinct[k] for k in self.known}
        if self.unit:
            cells = {k: (split_unit(cell) or cell)[0] for k, cell in cells.items()}
        return {k: readings(cell) for k, cell in cells.items()}

    def decimal_marks(self) -> set[str]:
        """The marks that some cell of this column allows alone."""
        every = [self._plain] if self._plain else self._readings.values()
        return {mark for found in every if len(found) == 1 for mark in found}

    def rough(self) -> np.ndarray:
        """Each cell's number by its first reading, and NaN if it has none."""
        if self._plain:
            return next(iter(self._plain.values()))
        values = np.full(len(self.distinct), np.nan)
        for k, found in self._readings.items():
            values[k] = next(iter(found.values()), np.nan)
        return values[self.codes]

    @cached_property
    def looks_numeric(self) -> bool:
        """Numbers alone, or with strays or units. A few codes such as 1, 2a, 2b are categories."""
        if self._plain:
            return True
        numbers = [k for k, found in self._readings.items() if found]
        if not (strays := len(self.known) - len(numbers)):
            return True
        if all(_GRADE.fullmatch(text) or text in _DASHES for text in self.texts):
            return False
        if sum(bool(split_unit(text)) for text in self.texts) > 10:
            return True
        mostly = 2 * self.counts[numbers].sum() > self.counts[self.known].sum()
        measured = len(numbers) > max(strays, 6) or (np.nan_to_num(self.rough()) % 1).any()
        return bool(numbers) and (mostly or measured or any(map(is_censored, self.texts)))

    def numbers(self, marks: Sequence[str]) -> np.ndarray:
        """`marks` are the decimal marks that the file allows, for a cell such as 1,234."""
        own = self.decimal_marks()
        marks = [*own] if len(own) == 1 else marks
        if self._plain and (len(marks) == 1 or self._plain["."] is self._plain[","]):
            values = self._plain[marks[0]]
        else:
            values = self._cell_by_cell(marks, is_mixed=len(own) > 1)
        return np.where(np.isin(values, list(self._codes_for_gaps)), np.nan, values)

    def _cell_by_cell(self, marks: Sequence[str], is_mixed: bool) -> np.ndarray:
        values = np.full(len(self.distinct), np.nan)
        are_booleans = all(fold(text) in _BOOLEANS for text in self.texts)
        for k, found in self._readings.items():
            found = readings(_BOOLEANS[fold(self.distinct[k])]) if are_booleans else found
            if not found:
                raise self._fault(
                    k,
                    "is not a number. Correct it, or declare it with --missing."
                    " In training, the column can also go to --nominal or --drop.",
                )
            if len(set(found.values())) > 1 and len(marks) > 1:
                raise self._fault(k, "may have a decimal or a thousands mark. Set --decimal.")
            if is_mixed and "." not in found:
                raise self._fault(k, "has a decimal comma, but other cells have a point.")
            values[k] = found.get(marks[0], next(iter(found.values())))
            if np.isinf(values[k]):
                raise self._fault(k, "is too large.")
        return values[self.codes]

    def has_grouped_digits(self, mark: str) -> bool:
        """Whether some cell would be a thousand times larger if `mark` were no decimal mark."""
        if self._plain and self._plain.get(".") is self._plain.get(","):
            return False
        return any(mark in text and len(set(readings(text).values())) > 1 for text in self.texts)

    def levels(self, keep_case: bool = False) -> list[Counter[str]]:
        """The spellings of each category, with their counts, in the categories' order."""
        return [spellings for spellings, _ in self._levels(keep_case)]

    def categories(self, keep_case: bool = False) -> pd.Categorical:
        """Spellings that differ in case or spaces are one category, named by the commonest."""
        codes, names = np.full(len(self.distinct), -1), []
        for code, (spellings, positions) in enumerate(self._levels(keep_case)):
            codes[positions] = code
            names.append(spellings.most_common(1)[0][0])
        return pd.Categorical.from_codes(codes[self.codes], names)

    def _levels(self, keep_case: bool) -> list[tuple[Counter[str], list[int]]]:
        texts = self.texts
        if not (keep_case := keep_case or self.is_declared):
            texts = [re.sub(r"^([+-]?\d+)[.,]0{1,2}$", r"\1", text) for text in texts]
            # In AA, Aa and aa the case is the information.
            keep_case = any(_ALLELES.fullmatch(fold(t)) and t[0] != t[-1] for t in texts)
        levels: dict[tuple[str, str], tuple[Counter[str], list[int]]] = {}
        for k, text in zip(self.known, texts, strict=True):
            # A space sorts before +, so that - comes first and + is the positive class.
            order = re.sub("[-–—]", " ", fold(text)) if _SIGNS.fullmatch(fold(text)) else fold(text)
            key = order, text if keep_case else ""
            spellings, positions = levels.setdefault(key, (Counter(), []))
            spellings[text] += self.counts[k]
            positions.append(k)
        return [levels[key] for key in sorted(levels)]

    def place(self, row: int) -> str:
        word, numbers = self._places
        return f"{word} {numbers[row]}"

    def _fault(self, k: int, problem: str) -> InputError:
        where, cell = self.place(int(np.argmax(self.codes == k))), tidy(self.distinct[k])
        return InputError(f"{where}, column {self.name!r}: {cell!r} {problem}")
