"""Turn a table into numbers, with statistics from the training rows alone."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype

from mklrepro.errors import InputError, first_few

_MISSING = "\0missing"
_NUMBER_KINDS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}


class UnseenCategoryWarning(UserWarning):
    """New rows hold a category that the training rows did not."""


def _category_names(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's index into a list of names. 2 and 2.0 share a name; a gap has its own."""
    codes, distinct = pd.factorize(values)
    names = [str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in distinct]
    return codes, [*names, _MISSING] if (codes < 0).any() else names


def _warn_of_numbers(name: str, values: pd.Series) -> None:
    """Text that is mostly numbers was not meant as categories, unless its type says so."""
    distinct = pd.Series([] if values.dtype == "category" else values.dropna().unique(), dtype=str)
    is_number = distinct.str.fullmatch(r"\s*[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?\s*")
    if 2 * is_number.sum() > len(distinct) > 2:
        cause = "they are text" if is_number.all() else f"of {distinct[~is_number].iloc[0]!r}"
        warnings.warn(
            f"Column {name!r} holds numbers, but is taken for {len(distinct)} categories because"
            f" {cause}. Convert it with pandas.to_numeric, or give it the type category.",
            stacklevel=2,
        )


@dataclass
class Column:
    """How one input column becomes numbers.

    A number is imputed by the median. An ordinal is its rank among `categories`. A nominal is
    its position among them, or -1 if unseen, until `expand` makes it one-hot.
    """

    name: str
    kind: str
    categories: list[str]
    median: float = 0.0
    mean: float = 0.0
    sd: float = 1.0
    low: float = 0.0
    high: float = 0.0

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> "Column":
        if values.dtype == "category" and values.cat.ordered:
            column = cls(name, "ordinal", _category_names(pd.Series(values.cat.categories))[1])
        elif is_numeric_dtype(values) or infer_dtype(values) in _NUMBER_KINDS:
            column = cls(name, "number", [])
        elif values.dtype.kind in "mM":
            raise InputError(f"Column {name!r} holds dates or times. Convert it to a number.")
        else:
            _warn_of_numbers(name, values)
            # Letter case must not decide the order, since random nodes depend on it.
            names = sorted(set(_category_names(values)[1]), key=lambda n: (n.casefold(), n))
            return cls(name, "nominal", names)
        numbers = column.numbers(values)
        known = numbers[~np.isnan(numbers)]
        column.median = float(np.median(known)) if len(known) else 0.0
        filled = np.nan_to_num(numbers, nan=column.median)
        column.low, column.high = float(filled.min()), float(filled.max())
        column.mean = float(filled.mean())
        column.sd = float(filled.std()) if column.high > column.low else 1.0
        return column

    def encode(self, values: pd.Series) -> np.ndarray:
        if self.kind == "nominal":
            return self._positions(values)
        return np.nan_to_num(self.numbers(values), nan=self.median)

    def expand(self, encoded: np.ndarray, to_range: bool = False) -> np.ndarray:
        """Kernel input: z-scores or 0/1 indicators; with `to_range`, both span [-1, 1]."""
        if self.kind == "nominal":
            one_hot = (encoded[:, None] == np.arange(len(self.categories))).astype(float)
            return 2 * one_hot - 1 if to_range else one_hot
        if to_range:
            return (2 * encoded[:, None] - self.low - self.high) / (self.high - self.low or 1.0)
        return (encoded[:, None] - self.mean) / (self.sd or 1.0)

    def numbers(self, values: pd.Series) -> np.ndarray:
        if self.kind == "ordinal":
            ranks = self._positions(values)
            return np.where(ranks < 0, np.nan, ranks)
        try:
            numbers = values.to_numpy(dtype=float, na_value=np.nan)
        except ValueError as error:
            raise InputError(f"Column {self.name!r} must hold numbers: {error}.") from None
        if (huge := np.abs(numbers) > 1e150).any():
            raise InputError(
                f"Column {self.name!r} holds infinity or a value too large to square, "
                f"at position {huge.argmax()}."
            )
        return numbers

    def _positions(self, values: pd.Series) -> np.ndarray:
        codes, names = _category_names(values)
        places = pd.Index(self.categories).get_indexer(names)
        if unseen := [
            repr(n) for n, k in zip(names, places, strict=True) if k < 0 and n != _MISSING
        ]:
            warnings.warn(
                f"Column {self.name!r} has categories that were not seen in training, and resemble"
                f" none that were: {first_few(unseen, 6)}.",
                UnseenCategoryWarning,
                stacklevel=2,
            )
        return places[codes].astype(float)


def learn_columns(X: Any) -> list[Column]:
    return [Column.learn(str(name), values) for name, values in pd.DataFrame(X).items()]


def encode(columns: list[Column], X: Any) -> np.ndarray:
    """One number per cell, for a table whose columns stand in the order of `columns`."""
    pairs = zip(columns, pd.DataFrame(X).items(), strict=True)
    return np.array([column.encode(values) for column, (_, values) in pairs]).T


def expand(columns: list[Column], encoded: np.ndarray, to_range: bool = False) -> np.ndarray:
    return np.hstack([c.expand(encoded[:, j], to_range) for j, c in enumerate(columns)])


def as_numbers(train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Both tables as z-scores and one-hot columns, by the statistics of `train`."""
    columns = learn_columns(train)
    return expand(columns, encode(columns, train)), expand(columns, encode(columns, test))


def distinct_rows(encoded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and the index of each row among them."""
    if encoded.shape[1] == 1:
        index, values = pd.factorize(encoded[:, 0], sort=True)
        return values[:, None], index
    rows, index = np.unique(encoded, axis=0, return_inverse=True)
    return rows, index.ravel()
