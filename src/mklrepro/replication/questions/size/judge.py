from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.question import MUCH
from mklrepro.replication.questions.size import B5
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording

_SVMS = {"hard_svm": "hard-margin SVM", "svm": "soft-margin SVM"}
# Each part's column, its words, and the SVMs that the post says it of.
_PARTS = {
    "storage": ("stored", "stores", "as many samples", ["hard_svm"]),
    "training time": ("seconds", "takes", "as long to train", list(_SVMS)),
    "prediction time": ("predict_seconds", "takes", "as long to predict", list(_SVMS)),
}
_NOTE = (
    "Both predict by one routine. Training sets ten epochs of our perceptron against scikit-learn's"
    " SVC, so its ratio belongs to these two programs."
)


def judge(results: Results) -> Iterator[Evidence]:
    rows = results.experiment("size")
    rows = rows[rows["rows"] == rows["rows"].max()]
    is_text = rows["dataset"] == "language"
    kinds = {"dense rows": rows[~is_text], "sparse text": rows[is_text]}
    parts = [
        Part(f"{part} on {kind}", list(_ratios(part, some)))
        for kind, some in kinds.items()
        for part in _PARTS
    ]
    yield Evidence(B5, parts, note=_NOTE)


def _ratios(part: str, rows: pd.DataFrame) -> Iterator[Comparison]:
    column, verb, cost, svms = _PARTS[part]
    for name, data, _ in each_dataset(rows):
        for svm in svms:
            # The hard margin has the separable rows, and the soft margin the noisy ones.
            same_rows = data[(data["noise"] > 0) == (svm == "svm")]
            values = by_repeat(same_rows, column)
            perceptron = values.drop(columns=svm).squeeze(axis="columns")
            # An SVM that was stopped at its cap on steps would have trained for longer.
            is_bound = column == "seconds" and "stopped" in rows and same_rows["stopped"].any()
            yield Comparison(
                f"the perceptron's {part} against the {_SVMS[svm]}, {name}",
                perceptron / values[svm],
                RATIO,
                MUCH,
                at_most=is_bound,
                wording=Wording(f"the perceptron {verb}", f"{cost} as the {_SVMS[svm]} on {name}"),
            )
