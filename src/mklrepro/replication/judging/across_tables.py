"""The real suite, with each table as one repeat."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mklrepro.protocol.scores import STOPS
from mklrepro.replication.plan import Run
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part


def table_means(results: Results) -> tuple[Run, pd.DataFrame]:
    """Each method's mean scores on each table, whose name stands in `repeat`.

    Of several ratios the largest counts, and of a sweep its first point.
    """
    rows = results.scores_of(run := results.plan.runs("real")[0])
    rows = rows[rows["train_ratio"] == rows["train_ratio"].max()]
    one_class = rows["sensitivity"].isin([0, 1]) & (rows["sensitivity"] + rows["specificity"] == 1)
    groups = rows.assign(constant=one_class, single=rows["indicators_selected"] == 1).groupby(
        ["dataset", "method"], sort=False
    )
    means = groups.mean(numeric_only=True)
    means[["constant", "single", *STOPS]] = groups[["constant", "single", *STOPS]].sum()
    means = means.assign(fits=groups.size()).reset_index()
    return run, means.assign(repeat=means["dataset"], train_ratio=rows["train_ratio"].max())


def by_ranks(parts: Sequence[Part]) -> list[Part]:
    """The same comparisons, for values that are one per table."""
    return [
        part._replace(comparisons=[replace(c, ranked=True, overlap=0) for c in part.comparisons])
        for part in parts
    ]
