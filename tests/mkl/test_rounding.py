"""A fit must not depend on the last digits, which differ between processors."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import rbf_kernel

from mklrepro import AlignmentMKL, EasyMKL, GroupLassoMKL, LpNormMKL, SimpleMKL
from mklrepro.kernels.factor import clear_rank, factor_matrix
from mklrepro.mkl.solvers import reduced_gradient


def jittered(K, seed):
    """Return symmetric matrices with each entry moved in its last digit or two."""
    noise = np.random.default_rng(seed).uniform(-1, 1, K.shape)
    return K * (1 + 2e-16 * (noise + noise.swapaxes(-1, -2)))


def repeated_rows_and_kernels(seed, n=120):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (n, 4)).astype(float)
    y = X[:, 0] + (X[:, 1] == 1) + rng.normal(size=n) > 1.4
    return np.array([rbf_kernel(X[:, [j]], gamma=g) for j in (0, 0, 1, 2, 3) for g in (0.1, 2)]), y


def assert_same_fit(model, K, y, seed, atol):
    fits = []
    for kernels in (K, jittered(K, seed)):
        model.set_params(kernels="precomputed").fit(kernels, y)
        fits.append((model.support_, model.kernel_weights_, model.decision_function(K)))
    (support, weights, scores), (other_support, other_weights, other_scores) = fits
    assert_array_equal(support, other_support)
    assert_allclose(weights, other_weights, atol=atol, rtol=0)
    assert_allclose(scores, other_scores, atol=atol, rtol=0)


@pytest.mark.parametrize("C", [0.1, 1000])
def test_the_interior_point_on_repeated_rows_and_kernels(C):
    for seed in range(4):
        assert_same_fit(SimpleMKL(C, tol=1e-5), *repeated_rows_and_kernels(seed), seed, atol=5e-7)


@pytest.mark.parametrize("method", [SimpleMKL, GroupLassoMKL, LpNormMKL])
def test_published_solvers_on_repeated_rows_and_kernels(method):
    for seed in range(3):
        model = method(0.1, tol=1e-2, solver="published")
        # The closed form takes the cube root of a q that may be mere rounding error.
        assert_same_fit(model, *repeated_rows_and_kernels(seed), seed, atol=1e-4)


def many_kernels():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 25))
    y = X[:, :8].sum(axis=1) + rng.normal(size=60) > 0
    K = np.array([rbf_kernel(X[:, [j]], gamma=g) for j in range(25) for g in (0.02, 0.1, 0.5, 2)])
    return K, y


def test_a_long_run_of_the_reduced_gradient():
    model = SimpleMKL(100, tol=1e-2, solver="published")
    assert_same_fit(model, *many_kernels(), seed=0, atol=1e-6)
    assert model.n_iter_ > 40


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_reduced_gradient_that_stops_short_keeps_its_least_gap(monkeypatch):
    model = SimpleMKL(100, tol=1e-2, solver="published", kernels="precomputed")
    gaps = []
    for limit in range(1, 13):
        monkeypatch.setattr(reduced_gradient, "_MAX_ITER", limit)
        gaps.append(model.fit(*many_kernels()).duality_gap_)
    assert gaps == sorted(gaps, reverse=True)


@pytest.mark.filterwarnings("ignore::mklrepro.mkl.base.ConstantModelWarning")
@pytest.mark.parametrize("method", [AlignmentMKL, EasyMKL])
@pytest.mark.parametrize("C", [0.001, 1, 1000])
def test_two_stages_share_alpha_evenly_and_store_the_same_rows_in_any_order(method, C):
    for seed in range(3):
        K, y = repeated_rows_and_kernels(seed)
        model = method(C)
        assert_same_fit(model, K, y, seed, atol=1e-6)
        v = np.zeros(len(y))
        v[model.support_] = model.dual_coef_[0]
        is_equal = (K == 1).all(axis=0) & (y == y[:, None])
        assert np.abs(v - v[:, None])[is_equal].max() < 1e-2 * np.abs(v).max()

        forwards = model.fit(K, y).support_
        backwards = model.fit(K[:, ::-1, ::-1], y[::-1]).support_
        assert set(forwards) == set(len(y) - 1 - backwards)


@pytest.mark.parametrize("p", [1, 2])
def test_newton_steps_on_the_weights(p):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 12))
    y = X[:, 0] + X[:, 5] ** 2 + rng.normal(size=400) > 1
    K = np.array([rbf_kernel(view) for view in np.split(X, 3, axis=1)])
    assert_same_fit(LpNormMKL(p=p, tol=1e-2), K, y, seed=0, atol=1e-9)


@pytest.mark.parametrize("gamma", [0.003, 0.01, 0.03])
def test_pivots_among_evenly_spaced_values(gamma):
    K = rbf_kernel(np.arange(60.0)[:, None], gamma=gamma)
    factor, pivots = factor_matrix(K)
    rank = clear_rank(factor)
    assert_allclose(factor.T @ factor, K, atol=1e-13)
    for seed in range(5):
        other_factor, other_pivots = factor_matrix(jittered(K, seed))
        assert clear_rank(other_factor) == rank
        assert_array_equal(other_pivots[:rank], pivots[:rank])
