"""A seeded sweep: no crash, no NaN, and no gap missed in silence."""

import warnings

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from mklrepro import MKLCV, LpNormMKL, RandomKernelMKL
from mklrepro.mkl.base import ConstantModelWarning


def awkward_problem(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([4, 9, 30, 102, 255])
    width = n + 3 if n <= 30 and rng.random() < 0.3 else rng.integers(1, 6)
    X = rng.normal(size=(n, width)).round(rng.choice([0, 1, 8]))
    score = X[:, 0] + rng.choice([0, 1, 100]) * rng.normal(size=n)
    minority = max(1, n // 51) if rng.random() < 0.3 else n // 2
    y = np.zeros(n, int)
    y[np.argsort(score)[:minority]] = 1
    if rng.random() < 0.3:
        X = np.column_stack([X, X[:, 0]])
    if rng.random() < 0.3:
        X[:, rng.integers(X.shape[1])] = 7
    if rng.random() < 0.3:
        X[y.argmax()] = X[y.argmin()]
    if rng.random() < 0.3:
        X[rng.integers(n), rng.integers(X.shape[1])] = 10.0 ** rng.integers(3, 13)
    C = 10.0 ** rng.integers(-6, 9)
    if rng.random() < 0.3:
        return RandomKernelMKL(C, random_state=seed), X, y
    return LpNormMKL(C, p=rng.choice([1, 1, 1, 1.001, 1.1, 4 / 3, 2, 4, 100, np.inf])), X, y


def misses_its_gap(seed):
    model, X, y = awkward_problem(seed)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error")
        warnings.simplefilter("always", ConvergenceWarning)
        warnings.simplefilter("always", ConstantModelWarning)
        scores = model.fit(X, y).decision_function(X)
    kinds = {warning.category for warning in caught}
    missed, is_clear = ConvergenceWarning in kinds, np.abs(scores).min() > 1e-3
    if is_clear and not missed:
        assert (ConstantModelWarning in kinds) == (len(set(scores > 0)) == 1), seed
    assert np.isfinite(scores).all(), seed
    assert np.isfinite(model.kernel_weights_).all(), seed
    assert missed == (not model.duality_gap_ <= model.tol), seed
    # The loss of the model that predicts must agree with the objective that was certified.
    loss = model.C * np.maximum(1 - (2 * y - 1) * scores, 0).sum()
    assert loss <= model.objective_ * (1 + model.tol) + 1e-6 * model.C * len(y), seed
    return missed


@pytest.mark.parametrize("count", [60, pytest.param(1000, marks=pytest.mark.slow)])
def test_awkward_problems(count):
    missed = [seed for seed in range(count) if misses_its_gap(seed)]
    print(f"{len(missed)} of {count} fits warned that they missed their gap: {missed}")
    assert len(missed) <= 0.02 * count


def search_misses_a_gap(seed):
    model, X, y = awkward_problem(seed)
    # Each fold holds out a part of the larger class, as the smaller may be a single row.
    parts = np.array_split(np.flatnonzero(y == np.bincount(y).argmax()), 2)
    folds = [(np.setdiff1d(np.arange(len(y)), test), test) for test in parts]
    search = MKLCV(model, model.C * np.array([1e-4, 1e-2, 1]), folds)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error")
        warnings.simplefilter("always", ConvergenceWarning)
        warnings.simplefilter("ignore", ConstantModelWarning)
        assert np.isfinite(search.fit(X, y).decision_function(X)).all(), seed
    assert np.isfinite(search._held_out[np.concatenate(parts)]).all(), seed
    return bool(caught)


@pytest.mark.parametrize("count", [40, pytest.param(1000, marks=pytest.mark.slow)])
def test_awkward_searches(count):
    missed = [seed for seed in range(count) if search_misses_a_gap(seed)]
    print(f"{len(missed)} of {count} searches warned that a fit missed its gap: {missed}")
    assert len(missed) <= 0.02 * count
