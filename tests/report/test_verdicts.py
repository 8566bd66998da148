"""The tests behind a verdict."""

import numpy as np
import pytest
from scipy import stats

from mklrepro.report.statistics import Comparison, holm, judge, t_test


def test_one_clear_loss_sinks_a_claim():
    win, loss = (Comparison("", sign * np.linspace(1, 2, 9), "points") for sign in (1, -1))
    assert judge([win, win, loss])[0] == "does not hold"


def test_without_overlap_it_is_students_test_and_holm_is_as_in_the_textbook():
    values = np.random.default_rng(0).normal(0.3, size=12)
    found, expected = t_test(Comparison("", values, "points")), stats.ttest_1samp(values, 0)
    assert found["p"] == pytest.approx(expected.pvalue)
    assert (found["low"], found["high"]) == pytest.approx(expected.confidence_interval())
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("ratio", [0.3, 0.7])
def test_with_no_true_difference_it_rejects_at_its_rate_where_the_plain_test_does_not(ratio):
    """Two equally good rules on two equally good columns, trained on overlapping splits."""
    rng, n, trials = np.random.default_rng(0), 200, 400
    rejected = np.zeros(2)
    for _ in range(trials):
        y = rng.choice([-1, 1], n)
        X = y + 1.5 * rng.normal(size=(2, 1, n))
        train = rng.permuted(np.tile(np.arange(n) < ratio * n, (50, 1)), axis=1)
        cut = (X * train).sum(axis=2, keepdims=True) / train[0].sum()
        accuracy = ((np.sign(X - cut) == y) * ~train).sum(axis=2) / (~train[0]).sum()
        tests = [
            Comparison("", accuracy[0] - accuracy[1], "", overlap=o) for o in (1 / ratio - 1, 0)
        ]
        rejected += [t_test(test)["p"] < 0.05 for test in tests]
    print(f"Rejection rates, corrected and plain: {rejected / trials}")
    assert rejected[0] / trials < 0.075 and rejected[1] / trials > 0.5
