from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.sweep import B9
from mklrepro.replication.results import Results
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    yield Evidence(B9, _as_a_grows(results.experiment("sweep")))


def _as_a_grows(rows: pd.DataFrame) -> Iterator[Comparison]:
    rows = rows.assign(overfit=100 * (rows["training_accuracy"] - rows["accuracy"]))
    for name, part, overlap in each_dataset(rows):
        alignment, overfit = (
            by_repeat(part, column, "coef0") for column in ("alignment", "overfit")
        )
        rise = alignment.diff(axis=1).min(axis=1)
        title = f"least rise in alignment with the linear kernel as a grows, {name}"
        yield Comparison(title, rise, "alignment", overlap=overlap)
        title = (
            f"excess of training over test accuracy at the smallest a, beyond the largest, {name}"
        )
        yield Comparison(title, overfit.iloc[:, 0] - overfit.iloc[:, -1], "points", overlap=overlap)
