from mklrepro.replication.questions.paper_perceptrons import QUESTION
from mklrepro.replication.results import Results
from mklrepro.replication.showing.side_by_side import ACCURACY, Measure, side_by_side
from mklrepro.report.formats import Table

_MEASURES = [
    ACCURACY,
    Measure("seconds_published", "Time (ms)", 1, scale=1000),
    Measure("stored_samples", "Samples stored", 0),
]


def table(results: Results) -> Table:
    names = [method.name for method in results.plan.methods(QUESTION)]
    opening = "The perceptrons and the SVM under the same protocol"
    closing, methods = "A linear model stores no samples.", results.plan.main.methods
    averaged = [results.labels.method(n) for n in names if methods[n].params.get("average")]
    if unsaid := [label for label in averaged if "average" not in label.lower()]:
        closing += f" These are averaged too: {', '.join(unsaid)}."
    return side_by_side(results, names, _MEASURES, opening, closing)
