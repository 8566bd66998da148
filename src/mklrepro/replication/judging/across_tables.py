"""The real suite, with each table as one repeat."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mklrepro.protocol.scores import STOPS, gives_one_class
from mklrepro.replication.plan import Run
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison


def table_means(results: Results) -> tuple[Run, pd.DataFrame]:
    """Each method's mean scores on each table, whose name stands in `repeat`.

    Of several ratios the largest counts, and of a sweep its first point.
    """
    rows = results.scores_of(run := results.plan.runs("real")[0])
    rows = rows[rows["train_ratio"] == rows["train_ratio"].max()]
    one_class = gives_one_class(rows)
    groups = rows.assign(constant=one_class, single=rows["indicators_selected"] == 1).groupby(
        ["dataset", "method"], sort=False
    )
    means = groups.mean(numeric_only=True)
    means[["constant", "single", *STOPS]] = groups[["constant", "single", *STOPS]].sum()
    means = means.assign(fits=groups.size()).reset_index()
    return run, means.assign(repeat=means["dataset"], train_ratio=rows["train_ratio"].max())


def by_ranks(parts: Sequence[Part]) -> list[Part]:
    """The same comparisons, for values that are one per table."""
    return [part._replace(comparisons=list(map(ranked, part.comparisons))) for part in parts]


def ranked(comparison: Comparison) -> Comparison:
    """Files hold six digits, whose rounding must not break a tie between two tables' leads."""
    values = np.round(comparison.values, 3) if comparison.unit == "points" else comparison.values
    return replace(comparison, values=values, ranked=True, overlap=0)
