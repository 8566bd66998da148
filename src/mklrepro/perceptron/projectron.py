"""The Projectron and Projectron++."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval

from mklrepro.compiled import compiled, vectorised
from mklrepro.perceptron.base import TIE
from mklrepro.perceptron.kernel_loop import score, similarities
from mklrepro.perceptron.similarity import Similarity
from mklrepro.perceptron.stored import Store, StoringPerceptron


class Projectron(StoringPerceptron):
    """On a mistake, project the sample on the stored ones: c = K⁻¹k and δ² = k(x, x) − kᵀc.

    If δ ≤ `eta`, add y c to the coefficients; else store the sample. K is kept as a Cholesky
    factor that grows by one row per sample.

    `margin_updates` gives Projectron++. Where 0 < y f(x) < 1, with loss ℓ = 1 − y f(x) > δ/η,
    it adds τ y c, with τ = min(ℓ / kᵀc, 2 (ℓ − δ/η) / kᵀc, 1).

    Orabona, Keshet and Caputo, Bounded kernel-based online learning, JMLR 10, 2009.

    Parameters
    ----------
    eta : float, default=0.1
        The distance from the span of the stored samples beyond which one is stored.
    margin_updates : bool, default=False
        Projectron++.
    kernel : {"poly", "linear", "rbf"}, default="poly"
        The RBF kernel is exp(−gamma ‖x − z‖²).
    degree, gamma, coef0 : default=2, 1, 1
        Of the kernel (gamma x·z + coef0)^degree. `gamma="auto"` is 1 / columns.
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
    support_vectors_, dual_coef_
        The stored samples, and their coefficients.
    classes_, n_mistakes_, n_iter_
        The labels, the mistakes made in training, and the epochs run.

    Examples
    --------
    >>> from mklrepro import Projectron
    >>> X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [0, 1, 1, 0]
    >>> model = Projectron(random_state=0).fit(X, y)
    >>> model.score(X, y)
    1.0
    """

    _parameter_constraints: ClassVar = {
        **StoringPerceptron._parameter_constraints,
        "eta": [Interval(Real, 0, np.inf, closed="left")],
        "margin_updates": ["boolean"],
    }

    def __init__(
        self,
        *,
        eta: float = 0.1,
        margin_updates: bool = False,
        kernel: str = "poly",
        degree: int = 2,
        gamma: float | str = 1.0,
        coef0: float = 1.0,
        average: bool = False,
        max_iter: int = 10,
        shuffle: bool = True,
        fit_intercept: bool = True,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            kernel=kernel,
            degree=degree,
            gamma=gamma,
            coef0=coef0,
            average=average,
            max_iter=max_iter,
            shuffle=shuffle,
            fit_intercept=fit_intercept,
            random_state=random_state,
        )
        self.eta = eta
        self.margin_updates = margin_updates

    def _reset(self, n_outputs: int) -> None:
        super()._reset(n_outputs)
        self._factor = np.empty(0)

    def _epoch(self, batch: Any, signs: np.ndarray, order: np.ndarray) -> int:
        eta, plus = float(self.eta), bool(self.margin_updates)
        self._factor, mistakes, updates = _projectron_epoch(
            self._kernel, batch[1], self._factor, signs, order, self._steps, eta, plus
        )
        self.n_mistakes_ += mistakes
        return updates


@compiled
def _projectron_epoch(
    kernel: Similarity,
    store: Store,
    factor: np.ndarray,
    signs: np.ndarray,
    order: np.ndarray,
    steps: int,
    eta: float,
    margin_updates: bool,
) -> tuple[np.ndarray, int, int]:
    """`factor` packs the rows of the lower triangle. Return it, the mistakes and the updates."""
    x, k = np.zeros(store.rows.width), np.empty(len(store.row_of))
    margins = np.empty(signs.shape[1])
    mistakes = updates = 0
    for t, position in enumerate(order):
        i, size, y = store.first_new + position, store.size[0], signs[position]
        similarities(kernel, store, i, 0, x, k)
        own, zero = store.own[i], TIE * store.own[i]
        for output in range(len(y)):
            margins[output] = y[output] * score(store.coefficients, output, k, size)
        if margins.min() > zero and not (margin_updates and margins.min() < 1):
            continue
        half = _forward(factor, k[:size])
        projected = np.sum(half**2)
        delta = np.sqrt(own - projected) if own - projected > zero else 0.0
        if margins.min() <= zero and delta > eta:
            factor = _append_row(factor, half, delta)
            store.row_of[size] = i
            store.size[0] += 1
            c, projected, delta = np.zeros(size + 1), own, 0.0
            c[size] = 1
        else:
            c = _backward(factor, half)
        for output, margin in enumerate(margins):
            step = 0.0
            if margin <= zero:
                step = 1.0
                mistakes += 1
            elif margin_updates and margin < 1 and (1 - margin) * eta >= delta and projected > 0:
                spare = 1 - margin - (delta / eta if delta else 0.0)
                step = min(min(1 - margin, 2 * spare) / projected, 1.0)
            if step > 0:
                store.coefficients[: len(c), output] += step * y[output] * c
                store.lags[: len(c), output] += (steps + t) * step * y[output] * c
                updates += 1
    return factor, mistakes, updates


@vectorised
def _forward(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    result = np.empty(len(right))
    for i in range(len(right)):
        row, total = factor[i * (i + 1) // 2 :], right[i]
        for j in range(i):
            total -= row[j] * result[j]
        result[i] = total / row[i]
    return result


@compiled
def _backward(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    result = right.copy()
    for i in range(len(right) - 1, -1, -1):
        row = factor[i * (i + 1) // 2 :]
        value = result[i] = result[i] / row[i]
        for j in range(i):
            result[j] -= row[j] * value
    return result


@compiled
def _append_row(factor: np.ndarray, row: np.ndarray, diagonal: float) -> np.ndarray:
    start = len(row) * (len(row) + 1) // 2
    if start + len(row) >= len(factor):
        factor = np.concatenate((factor, np.zeros(len(factor) + len(row) + 1)))
    for j in range(len(row)):
        factor[start + j] = row[j]
    factor[start + len(row)] = diagonal
    return factor
