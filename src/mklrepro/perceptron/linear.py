"""The plain and the averaged perceptron."""

from typing import Any

import numpy as np

from mklrepro.compiled import tight_loop
from mklrepro.perceptron.base import BasePerceptron
from mklrepro.perceptron.rows import Rows, add, as_rows, dot


class Perceptron(BasePerceptron):
    """On a mistake, y (w·x + b) ≤ 0, set w ← w + y x and b ← b + y.

    With `average`, predict with the mean of w over all T steps. That is w − u / T, where a
    mistake after t earlier steps adds t y x to u.

    Freund and Schapire, Large margin classification using the perceptron algorithm,
    Machine Learning 37, 1999.

    Parameters
    ----------
    average : bool, default=False
        Predict with the mean of all past models.
    max_iter : int, default=10
        The most epochs.
    shuffle, fit_intercept : bool, default=True
        Take the rows in a new order in each epoch; learn a constant.
    random_state : int, optional
        Seeds every random draw.

    Attributes
    ----------
    coef_, intercept_
        The weights, with one row per class if there are more than two.
    classes_, n_mistakes_, n_iter_
        The labels, the mistakes made in training, and the epochs run.

    Examples
    --------
    >>> from mklrepro import Perceptron
    >>> model = Perceptron(average=True, random_state=0).fit([[-1], [1]], ["no", "yes"])
    >>> model.predict([[3]]).item()
    'yes'
    """

    def __init__(
        self,
        *,
        average: bool = False,
        max_iter: int = 10,
        shuffle: bool = True,
        fit_intercept: bool = True,
        random_state: Any = None,
    ) -> None:
        self.average = average
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def _width(self) -> int:
        return self.n_features_in_

    def _reset(self, n_outputs: int) -> None:
        # The last entry of each row is the intercept.
        self._weights = np.zeros((n_outputs, self._width() + 1))
        self._lags = np.zeros((n_outputs, self._width() + 1 if self.average else 0))

    def _load(self, X: Any) -> tuple[Rows, np.ndarray]:
        """The rows, and the margin up to which each is a mistake; if empty, that is zero."""
        return as_rows(X), np.empty(0)

    def _epoch(self, batch: Any, signs: np.ndarray, order: np.ndarray) -> int:
        bias = float(self.fit_intercept)
        rows, ties = batch
        mistakes = sum(
            _linear_epoch(rows, ties, np.ascontiguousarray(y), order, w, lag, bias, self._steps)
            for y, w, lag in zip(signs.T, self._weights, self._lags, strict=True)
        )
        self.n_mistakes_ += mistakes
        return mistakes

    def _publish(self, batch: Any) -> None:
        final = self._weights - self._lags / self._steps if self.average else self._weights.copy()
        self.coef_, self.intercept_ = final[:, :-1], final[:, -1]

    def _scores(self, X: Any) -> np.ndarray:
        return X @ self.coef_.T + self.intercept_


@tight_loop
def _linear_epoch(
    rows: Rows,
    ties: np.ndarray,
    y: np.ndarray,
    order: np.ndarray,
    w: np.ndarray,
    lag: np.ndarray,
    bias: float,
    steps: int,
) -> int:
    mistakes = 0
    for t, i in enumerate(order):
        if y[i] * (dot(rows, i, w) + w[-1]) <= (ties[i] if len(ties) else 0):
            mistakes += 1
            add(rows, i, y[i], w)
            w[-1] += y[i] * bias
            if len(lag):
                add(rows, i, (steps + t) * y[i], lag)
                lag[-1] += (steps + t) * y[i] * bias
    return mistakes
