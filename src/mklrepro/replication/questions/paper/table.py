from mklrepro.replication.questions.paper import QUESTION
from mklrepro.replication.results import Results
from mklrepro.replication.showing.side_by_side import ACCURACY, Measure, side_by_side
from mklrepro.report.formats import Table

_MEASURES = [
    ACCURACY,
    Measure("seconds_published", "Time as published (s)", 2),
    Measure("seconds_engineered", "Time with our solver (s)", 3),
    Measure("kernels_selected", "Kernels selected", 1),
]


def table(results: Results) -> Table:
    opening = "Sun and Feng's Table 1, with our own numbers"
    closing = "SimpleMKL and group-Lasso MKL solve the same problem, by different algorithms."
    names = [method.name for method in results.plan.methods(QUESTION)]
    has_twins = any(map(results.plan.main.twin, names))
    return side_by_side(results, names, _MEASURES, opening, closing if has_twins else "")
