"""A function of one column, and a model that is a sum of such functions."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import log_expit, softmax

from mklrepro.data.encoding import Column


@dataclass
class Curve:
    """`values` has a row for each knot or category, and a last one for anything else.

    That is a gap, or a category unseen in training. Between knots the curve is straight, and past
    the last it is level.
    """

    column: Column
    knots: np.ndarray
    values: np.ndarray

    def __call__(self, cells: pd.Series) -> np.ndarray:
        if self.column.kind == "nominal":
            return self.values[self.column.encode(cells).astype(int)]
        numbers = self.column.numbers(cells)
        found = np.tile(self.values[-1], (len(numbers), 1))
        if len(self.knots):
            known = ~np.isnan(numbers)
            place = np.interp(numbers[known], self.knots, np.arange(len(self.knots)))
            below = place.astype(int)
            found[known] = self.values[below]
            found[known] += (place - below)[:, None] * np.diff(self.values, axis=0)[below]
        return found

    def times(self, coefficients: np.ndarray) -> "Curve":
        return replace(self, values=self.values @ coefficients)


@dataclass
class Additive:
    """Log-odds, one per output: the intercept plus each column's curve."""

    curves: list[Curve]
    intercept: np.ndarray

    @property
    def columns(self) -> list[Column]:
        return [curve.column for curve in self.curves]

    def contributions(self, X: pd.DataFrame) -> np.ndarray:
        """Rows × columns × outputs, for a table with the columns of the curves, in their order."""
        found = np.zeros((len(X), len(self.curves), len(self.intercept)))
        for j, curve in enumerate(self.curves):
            found[:, j] = curve(X.iloc[:, j])
        return found

    def probabilities(self, X: pd.DataFrame) -> np.ndarray:
        """Those of one class against the rest, scaled to sum to 1."""
        log_odds = self.contributions(X).sum(axis=1) + self.intercept
        both = np.hstack([-log_odds, log_odds]) if log_odds.shape[1] == 1 else log_odds
        return softmax(log_expit(both), axis=1)
