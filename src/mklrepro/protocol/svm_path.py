"""The folds of an `SVC` at rising values of C, on one kernel matrix and from warm starts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from mklrepro.mkl.solvers.svm import smo


def can_follow(svm: SVC) -> bool:
    """Whether a row's kernel values and its bound are the same in every fold."""
    fixed_kernel = svm.kernel == "linear" or (
        svm.kernel in ("poly", "rbf") and svm.gamma != "scale"
    )
    return fixed_kernel and svm.class_weight is None


def decisions_by_C(
    svm: SVC, Cs: list[float], X: np.ndarray, is_positive: np.ndarray, folds: list[Any]
) -> Iterator[list[np.ndarray]]:
    """For each C, every fold's held-out decision values, to the tolerance of `svm`."""
    gamma = 1 / X.shape[1] if svm.gamma == "auto" else svm.gamma
    shape = {"gamma": gamma, "degree": svm.degree, "coef0": svm.coef0}
    K = pairwise_kernels(X, metric=svm.kernel, filter_params=True, **shape)
    y, steps = np.where(is_positive, 1.0, -1.0), svm.max_iter if svm.max_iter > 0 else 10**7
    # A row that is held out has the bound 0, so it takes no part, and its error is f all the same.
    shares = [np.bincount(train, minlength=len(y)) for train, _ in folds]
    states = [(np.zeros(len(y)), y.copy()) for _ in folds]
    for C in Cs:
        decisions = []
        for (_, test), share, (v, errors) in zip(folds, shares, states, strict=True):
            low, high = np.minimum(y * C, 0) * share, np.maximum(y * C, 0) * share
            smo(K, v, errors, low, high, float(svm.tol), steps)
            intercept = (errors[v < high].max() + errors[v > low].min()) / 2
            decisions.append((y - errors + intercept)[test, None])
        yield decisions
