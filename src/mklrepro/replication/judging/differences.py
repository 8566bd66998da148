"""Every method's accuracy against the proposed one's, on the same splits."""

import numpy as np
import pandas as pd

from mklrepro.replication.plan import Run
from mklrepro.report.formats import with_interval
from mklrepro.report.statistics import Comparison, estimate

COLUMNS = ["dataset", "method", "train_ratio", "against", "difference", "low", "high", "repeats"]
INTERVAL = "95% interval, corrected where splits overlap; it needs three repeats that differ"


def reference(run: Run) -> str:
    return run.proposed or run.config.methods[0]


def differences(run: Run, scores: pd.DataFrame) -> pd.DataFrame:
    """In points, positive where the method is more accurate than the reference."""
    against, records = reference(run), []
    for (dataset, ratio), part in scores.groupby(["dataset", "train_ratio"], sort=False):
        accuracy = 100 * part.pivot(index="repeat", columns="method", values="accuracy")
        for method in (name for name in run.methods if name != against):
            lead = accuracy[method] - accuracy[against]
            room = np.array([0, 100]) - accuracy[against].mean()
            found = mean_with_interval(lead, run.overlap(dataset, ratio), *room)
            records.append([dataset, method, ratio, against, *found, lead.count()])
    return pd.DataFrame(records, columns=COLUMNS)


def as_text(rows: pd.DataFrame) -> list[str]:
    return [with_interval(row, 1, "+") for row in rows[["difference", "low", "high"]].to_numpy()]


def mean_with_interval(
    values: pd.Series, overlap: float, least: float | None = None, most: float | None = None
) -> list[float]:
    """The mean and the ends of its interval, which stay within what is possible."""
    found = estimate(Comparison("", values, "", overlap=overlap))
    return np.clip([found.effect, found.low, found.high], least, most).tolist()
