from collections.abc import Iterator

import pandas as pd
from sklearn.linear_model import LogisticRegression

from mklrepro.replication.judging.differences import mean_with_interval
from mklrepro.replication.results import Results
from mklrepro.report.formats import Table, with_interval

# Each measure's name, digits and possible range.
MEASURES = {
    "auc": ("AUC", 3, (0, 1)),
    "log_loss": ("Log-loss", 3, (0, None)),
    "calibration_slope": ("Calibration slope", 2, (None, None)),
    "calibration_intercept": ("Calibration intercept", 2, (None, None)),
}
PAIRED = ("auc", "log_loss")


def table(results: Results) -> Table:
    data, against = pd.DataFrame(_estimates(results)), baseline(results)
    shown = {"Method": [results.labels.method(name) for name in data["method"].unique()]}
    for measure, rows in data.groupby("measure", sort=False):
        name, digits, _ = MEASURES[measure]
        levels, gaps = ["mean", "low", "high"], ["difference", "difference_low", "difference_high"]
        if measure in PAIRED and against:
            shown[name] = [f"{mean:.{digits}f}".replace("nan", "–") for mean in rows["mean"]]
            shown[f"{name} less logistic"] = [
                with_interval(r, digits, "+") for r in rows[gaps].values
            ]
        else:
            shown[name] = [with_interval(row, digits) for row in rows[levels].values]
    caption = (
        "Means over the test rows of all splits, with 95% intervals that allow for their overlap. A"
        " higher AUC and a lower log-loss are better. Right risks have a calibration slope of 1 and"
        " an intercept of 0. A method that gives no probabilities has an AUC alone."
    )
    return Table(caption, data, pd.DataFrame(shown))


def baseline(results: Results) -> str | None:
    return next(iter(results.plan.main.of_class(LogisticRegression)), None)


def _estimates(results: Results) -> Iterator[dict]:
    rows, against = results.primary_scores, baseline(results)
    rows = rows[rows["train_ratio"] == (ratio := rows["train_ratio"].max())]
    overlap = results.plan.main.overlap(results.primary, ratio)
    for measure, (_, _, limits) in MEASURES.items():
        values = rows.pivot(index="repeat", columns="method", values=measure)
        for method in results.plan.main.methods:
            is_paired = against not in (None, method) and measure in PAIRED
            gap = values[method] - (values[against] if is_paired else float("nan"))
            found = (
                *mean_with_interval(values[method], overlap, *limits),
                *mean_with_interval(gap, overlap),
            )
            names = ["mean", "low", "high", "difference", "difference_low", "difference_high"]
            yield {"method": method, "measure": measure, **dict(zip(names, found, strict=True))}
