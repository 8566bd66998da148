"""Perceptrons that store samples: f(x) = Σ_s c_s k(x_s, x)."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.extmath import row_norms

from mklrepro.perceptron.base import BasePerceptron, settle_ties
from mklrepro.perceptron.rows import Rows, as_rows
from mklrepro.perceptron.similarity import (
    KERNEL_CONSTRAINTS,
    Similarity,
    diagonal,
    matrix,
    resolve_gamma,
)

_VALUES_PER_BATCH = 2**20


class Store(NamedTuple):
    """The samples stored so far, followed by the batch, as one pool of `rows`.

    Slot s < size[0] holds pool row `row_of[s]`, with one coefficient per output. `lags` are the
    second accumulators of the average, which runs from step since[0]. `own` is each row's k(x, x).
    `gram` is the pool's kernel matrix where a search has it, and else empty.
    """

    rows: Rows
    norms: np.ndarray
    own: np.ndarray
    first_new: int
    size: np.ndarray
    since: np.ndarray
    row_of: np.ndarray
    slot_of: np.ndarray
    coefficients: np.ndarray
    lags: np.ndarray
    gram: np.ndarray


class StoringPerceptron(BasePerceptron):
    """An intercept is learned by adding 1 to the kernel."""

    _parameter_constraints: ClassVar = {
        **BasePerceptron._parameter_constraints,
        "kernel": [StrOptions({"linear", "poly", "rbf"})],
        **KERNEL_CONSTRAINTS,
    }

    def __init__(
        self,
        *,
        kernel: str,
        degree: int,
        gamma: float | str,
        coef0: float,
        average: bool,
        max_iter: int,
        shuffle: bool,
        fit_intercept: bool,
        random_state: Any,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.average = average
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.fit_intercept = fit_intercept
        self.random_state = random_state

    def _reset(self, n_outputs: int) -> None:
        gamma, bias = resolve_gamma(self.gamma, self.n_features_in_), float(self.fit_intercept)
        self._kernel = (
            Similarity(False, 1, 1.0, 0.0, bias)
            if self.kernel == "linear"
            else Similarity(self.kernel == "rbf", int(self.degree), gamma, float(self.coef0), bias)
        )
        self.support_vectors_ = np.empty((0, self.n_features_in_))
        self._since = np.zeros(1, np.int64)
        self._coefficients = self._lags = np.empty((0, n_outputs))

    def _load(self, X: Any, gram: np.ndarray | None = None) -> Any:
        stored, n = self.support_vectors_, X.shape[0]
        old = stored.shape[0]
        if sparse.issparse(X) or sparse.issparse(stored):
            pool = sparse.vstack([sparse.csr_array(stored), sparse.csr_array(X)], format="csr")
        else:
            pool = np.vstack([stored, X]) if old else X
        slots = np.concatenate([np.arange(old), np.full(n, -1)])
        store = Store(
            as_rows(pool),
            row_norms(pool, squared=True),
            diagonal(self._kernel, pool),
            old,
            np.array([old]),
            self._since,
            slots,
            slots.copy(),
            np.pad(self._coefficients, [(0, n), (0, 0)]),
            np.pad(self._lags, [(0, n), (0, 0)]),
            np.empty((0, 0)) if gram is None else gram,
        )
        return pool, store

    def _publish(self, batch: Any) -> None:
        pool, store = batch[:2]
        used = slice(store.size[0])
        self.support_vectors_ = pool[store.row_of[used]]
        self._coefficients, self._lags = store.coefficients[used].copy(), store.lags[used].copy()
        total = self._steps * self._coefficients - self._lags
        mean = total / (self._steps - self._since[0])
        self.dual_coef_ = (mean if self.average else self._coefficients).T

    def _scores(self, X: Any) -> np.ndarray:
        batches = gen_batches(X.shape[0], max(1, _VALUES_PER_BATCH // (self._cost_per_row() + 1)))
        kernel, stored = self._kernel, self.support_vectors_
        return np.vstack(
            [self._combine(matrix(kernel, X[r], stored), diagonal(kernel, X[r])) for r in batches]
        )

    def _scores_in_pool(self, store: Store, rows: np.ndarray) -> np.ndarray:
        stored = store.row_of[: store.size[0]]
        return self._combine(store.gram[rows].take(stored, axis=1), store.own[rows])

    def _cost_per_row(self) -> int:
        return len(self._coefficients)

    def _combine(self, K: np.ndarray, own: np.ndarray) -> np.ndarray:
        return settle_ties(K @ self.dual_coef_.T, own)
