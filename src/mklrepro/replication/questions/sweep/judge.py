from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.sweep import B9
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    rows, parts = results.experiment("sweep"), []
    rows = rows.assign(overfit=100 * (rows["training_accuracy"] - rows["accuracy"]))
    for name, data, overlap in each_dataset(rows):
        parts.append(Part(f"nearness on {name}", [_nearness(name, data)]))
        overfitting = _overfitting(name, data, overlap)
        parts.append(Part(f"overfitting on {name}", [overfitting], alternative="overfitting"))
    yield Evidence(B9, parts)


def _nearness(name: str, rows: pd.DataFrame) -> Comparison:
    """The rise over the whole grid, in each repeat where every step rises; else the worst step."""
    steps = by_repeat(rows, "alignment", "coef0").diff(axis=1).iloc[:, 1:]
    rise = steps.sum(axis=1).where(steps.min(axis=1) >= 0, steps.min(axis=1))
    span = f"from a = {rows['coef0'].min():g} to {rows['coef0'].max():g}"
    wording = Wording(
        f"{span} on {name}, the alignment with the linear kernel ends", "higher", "lower"
    )
    return Comparison(
        f"rise in alignment with the linear kernel, {name}", rise, "alignment", wording=wording
    )


def _overfitting(name: str, rows: pd.DataFrame, overlap: float) -> Comparison:
    gaps = by_repeat(rows, "overfit", "coef0")
    least, most = gaps.columns[[0, -1]]
    title = f"excess of training over test accuracy at the smallest a, beyond the largest, {name}"
    than = f"at a = {least:g} than at {most:g}"
    subject = f"on {name}, the gap between training and test accuracy is"
    wording = Wording(subject, f"points wider {than}", f"points narrower {than}")
    return Comparison(title, gaps[least] - gaps[most], "points", overlap=overlap, wording=wording)
