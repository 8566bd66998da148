import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mklrepro.kernels.bank import Bank
from mklrepro.mkl.bound import complexity_bound, error_bound, sampled_complexity


def test_from_180_to_18_kernels_the_l1_term_shrinks_by_root_two():
    assert complexity_bound(180, 700, 1, 1) / complexity_bound(18, 700, 1, 1) == pytest.approx(
        2**0.5
    )


@pytest.mark.parametrize(("p", "factor"), [(1, 1), (2, 3**0.25)])
def test_identity_kernels_have_a_known_complexity(p, factor):
    bank = Bank.of_matrices(np.array([np.eye(25)] * 3))
    assert sampled_complexity(bank, p, 5, np.random.default_rng(0)) == pytest.approx(factor / 5)


@given(st.integers(0, 1000), st.integers(2, 40), st.sampled_from([1, 1.25, 1.7, 2, 4]))
def test_monte_carlo_lies_below_the_closed_form(seed, count, p):
    rng = np.random.default_rng(seed)
    signs = rng.choice([-1.0, 1.0], (count, 30, 1))
    bank = Bank.of_matrices(signs @ signs.transpose(0, 2, 1))
    assert sampled_complexity(bank, p, 200, rng) < complexity_bound(count, 30, 1, p)


def test_the_error_bound_is_the_sum_of_its_three_terms():
    """With δ = 2/e² and n = 100, the last term is 3 √(2/200)."""
    assert error_bound(0.1, 0.2, 0.5, 100, 2 / np.e**2) == pytest.approx(0.1 + 0.8 + 0.3)
