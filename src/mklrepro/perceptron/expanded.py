"""The polynomial kernel, written out as feature combinations."""

from math import comb
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from mklrepro.compiled import compiled
from mklrepro.errors import InputError
from mklrepro.memory import require_memory
from mklrepro.perceptron.base import TIE, settle_ties
from mklrepro.perceptron.linear import Perceptron
from mklrepro.perceptron.rows import Rows, as_rows
from mklrepro.perceptron.similarity import KERNEL_CONSTRAINTS, Similarity, diagonal, resolve_gamma

_WAY_OUT = "Lower the degree, or use KernelPerceptron, which learns the same model."
_ENTRIES_PER_BATCH = 2**22


class ExpandedPerceptron(Perceptron):
    """A linear perceptron on φ(x), where φ(x)·φ(z) = (γ x·z + a)^N exactly.

    With u = (√γ x, √a), φ holds each product of N entries of u, times √(N! / Π k_j!), where
    k_j counts how often entry j occurs. It makes the same mistakes as `KernelPerceptron`.

    Parameters
    ----------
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
    coef_, intercept_
        The weights, with one row per class if there are more than two.
    classes_, n_mistakes_, n_iter_
        The labels, the mistakes made in training, and the epochs run.

    Examples
    --------
    >>> from mklrepro import ExpandedPerceptron
    >>> X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [0, 1, 1, 0]
    >>> model = ExpandedPerceptron(random_state=0).fit(X, y)
    >>> model.score(X, y)
    1.0
    """

    _parameter_constraints: ClassVar = {
        **Perceptron._parameter_constraints,
        **KERNEL_CONSTRAINTS,
    }

    def __init__(
        self,
        *,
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
            average=average,
            max_iter=max_iter,
            shuffle=shuffle,
            fit_intercept=fit_intercept,
            random_state=random_state,
        )
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0

    def _width(self) -> int:
        return comb(self.n_features_in_ + self.degree, self.degree)

    def _reset(self, n_outputs: int) -> None:
        purpose = f"An expansion to {self._width():,} features"
        require_memory(min(24 * n_outputs * self._width(), 10**300), purpose, _WAY_OUT)
        if self._width() >= 2**31:
            raise InputError(f"{purpose} is past the limit of 2³¹. {_WAY_OUT}")
        super()._reset(n_outputs)

    def _load(self, X: Any) -> tuple[Rows, np.ndarray]:
        return as_rows(self._expand(X)), TIE * self._own_similarity(X)

    def _scores(self, X: Any) -> np.ndarray:
        rows_per_batch = max(1, _ENTRIES_PER_BATCH // self._entries(X).max())
        batches = gen_batches(X.shape[0], int(rows_per_batch))
        scores = np.vstack([Perceptron._scores(self, self._expand(X[rows])) for rows in batches])
        return settle_ties(scores, self._own_similarity(X))

    def _own_similarity(self, X: Any) -> np.ndarray:
        gamma = resolve_gamma(self.gamma, self.n_features_in_)
        return diagonal(Similarity(False, self.degree, gamma, self.coef0, self.fit_intercept), X)

    def _entries(self, X: Any) -> np.ndarray:
        """How many entries each row's expansion stores."""
        if not sparse.issparse(X):
            return np.full(len(X), self._width())
        lengths, index = np.unique(np.diff(X.indptr), return_inverse=True)
        return np.array([comb(int(k) + self.degree, self.degree) for k in lengths])[index]

    def _expand(self, X: Any) -> Any:
        n, is_sparse = X.shape[0], sparse.issparse(X)
        starts = np.concatenate([[0], self._entries(X).cumsum()])
        purpose = f"The expansion of {n:,} rows to {starts[-1]:,} entries"
        require_memory((12 if is_sparse else 8) * starts[-1], purpose, _WAY_OUT)
        values = np.empty(starts[-1])
        columns = np.empty(starts[-1] if is_sparse else 0, np.int32)
        gamma = resolve_gamma(self.gamma, self.n_features_in_)
        _combine(as_rows(X), self.degree, gamma, float(self.coef0), values, columns)
        if is_sparse:
            starts = starts.astype(np.int32) if starts[-1] < 2**31 else starts
            return sparse.csr_array((values, columns, starts), shape=(n, self._width()))
        return values.reshape(n, -1)


@compiled
def _combine(
    rows: Rows, degree: int, gamma: float, coef0: float, values: np.ndarray, columns: np.ndarray
) -> None:
    """Write each row's products in the order of the combinatorial number system."""
    # before[k, j]: the number of multisets of k + 1 entries that all lie below entry j.
    before = np.zeros((degree, rows.width + 1), np.int64)
    before[0] = np.arange(rows.width + 1)
    for k in range(1, degree):
        before[k] = np.cumsum(before[k - 1])
    u, names = np.empty(rows.width + 1), np.arange(rows.width + 1)
    out = 0
    for i in range(len(rows.starts) - 1):
        start, last = np.int64(rows.starts[i]), np.int64(rows.starts[i + 1] - rows.starts[i])
        for j in range(last):
            u[j] = rows.values[start + j]
            names[j] = rows.columns[start + j] if len(rows.columns) else j
        u[:last] *= np.sqrt(gamma)
        u[last], names[last] = np.sqrt(coef0), rows.width
        chosen = np.zeros(degree, np.int64)
        while True:
            product, count, repeats, column = 1.0, 1.0, 1, 0
            for k in range(degree):
                repeats = repeats + 1 if k and chosen[k] == chosen[k - 1] else 1
                count *= (k + 1) / repeats
                product *= u[chosen[k]]
                column += before[k, names[chosen[k]]]
            values[out] = product * np.sqrt(count)
            if len(columns):
                columns[out] = column
            out += 1
            if chosen[0] == last:
                break
            k = 0
            while k < degree - 1 and chosen[k] == chosen[k + 1]:
                k += 1
            chosen[k] += 1
            chosen[:k] = 0
