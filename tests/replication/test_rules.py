"""Each claim's rule, on made-up results with a known answer."""

import numpy as np
import pandas as pd
import pytest

from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.config import resolve
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import CACHED, KERNEL
from mklrepro.report.statistics import judge

METHODS = ["random_mkl", "simple_mkl", "group_lasso_mkl", "lp_mkl"]
KNOWN = [(1, "holds"), (-1, "does not hold"), (0, "inconclusive")]
CONFIG = resolve({})


def grid(**levels):
    """Every combination, over 30 repeats, with a `wobble` that has no effect on average."""
    rows = pd.MultiIndex.from_product([range(30), *levels.values()], names=["repeat", *levels])
    rows = rows.to_frame(index=False)
    return rows.assign(wobble=0.01 * (-1.0) ** rows["repeat"])


def verdicts(question, rows):
    results = Results(CONFIG, "")
    results.scores, results.experiment = rows, lambda _: rows
    found = (list(evidence.comparisons) for evidence in QUESTIONS[question].load("judge")(results))
    return {judge(comparisons)[0] for comparisons in found if comparisons}


@pytest.mark.parametrize(("sign", "verdict"), KNOWN)
def test_mkl_rules(sign, verdict):
    rows = grid(dataset=["lymph_nodes"], method=METHODS, train_ratio=[0.3, 0.7])
    lead = np.where(rows.method == "random_mkl", 0.2 * sign + rows.wobble, 0)
    costs = ["kernels_selected", "indicators_selected", "bound"]
    costs += [f"{u}_{v}" for u in ("seconds", "megabytes") for v in ("published", "engineered")]
    rows = rows.assign(accuracy=0.7 + lead, rows=np.exp(lead), all_widths=1, stopped=None)
    rows = rows.assign(**dict.fromkeys(costs, np.exp(-lead)))
    for question in ("accuracy", "kernels", "time", "memory"):
        assert verdicts(question, rows) == {verdict}, question
    once = rows[rows.train_ratio == 0.7]
    assert verdicts("bound", once) == {verdict}
    sizes = pd.concat([once.assign(variant=variant) for variant in ("published", "engineered")])
    assert verdicts("scale", sizes) == {verdict}


@pytest.mark.parametrize(("sign", "verdict"), KNOWN)
def test_perceptron_rules(sign, verdict):
    def check(rule, rows, favoured, **columns):
        lead = favoured(rows) * (0.2 * sign + rows.wobble)
        rows = rows.assign(**{name: value(rows, lead) for name, value in columns.items()})
        assert verdicts(rule, rows) == {verdict}, rule

    def averaged(rows):
        return rows.method.str.startswith("averaged")

    def kernel(rows):
        return rows.method.str.endswith("kernel_perceptron") & (rows.method != CACHED)

    def up(rows, lead):
        return np.exp(lead)

    def down(rows, lead):
        return np.exp(-lead)

    four = ["perceptron", "averaged_perceptron", "kernel_perceptron", KERNEL]
    rows = grid(dataset=["digits"], method=four, order=[-1, 1])
    check("order", rows, averaged, accuracy=lambda r, lead: r.order * (1 - lead))
    check("averaging", rows, averaged, seconds=lambda r, x: 1.2 ** averaged(r) / np.exp(x))
    check("gain", rows, kernel, accuracy=up)
    costs = dict.fromkeys(["seconds", "predict_seconds", "megabytes"], up)
    check("mistakes", grid(mistakes=[10, 20]), lambda r: r.mistakes > 10, **costs)
    rows = grid(method=[CACHED, "svm", "hard_svm"], noise=[0, 0.1], rows=[9])
    costs = dict.fromkeys(["stored", "seconds"], lambda r, x: 2 ** (r.method == CACHED) * np.exp(x))
    check("size", rows, lambda r: r.method == CACHED, **costs)
    rows = grid(method=[KERNEL, CACHED], duplicates=[0.9], epochs=[5])
    check("cache", rows, kernel, seconds=lambda r, x: 1.2 ** kernel(r) / np.exp(x))
    rows = grid(method=[KERNEL, "expanded_perceptron"], degree=[2], words=[9], predict_seconds=[0])
    check("expansion", rows, kernel, seconds=up)
    rows = grid(
        dataset=["digits"], method=[four[2], "budget_perceptron", "projectron"], setting=[1]
    )
    rows["stored"] = 10 / 1.2 ** kernel(rows)
    check("budget", rows, kernel, accuracy=up, seconds=down)
    rows = grid(dataset=["digits"], coef0=[0, 10], training_accuracy=[1])
    check("sweep", rows, lambda r: r.coef0 > 0, alignment=up, accuracy=up)
