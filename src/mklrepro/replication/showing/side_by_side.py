"""The layout of the paper's table: methods by ratio, with the best of each measure in bold."""

from typing import NamedTuple

import pandas as pd

from mklrepro.replication.results import Results
from mklrepro.report.formats import Table, mean_sd
from mklrepro.report.summary import summarise


class Measure(NamedTuple):
    column: str
    heading: str
    digits: int
    scale: float = 1
    more_is_better: bool = False


ACCURACY = Measure("accuracy", "Accuracy (%)", 1, scale=100, more_is_better=True)


def side_by_side(
    results: Results, methods: list[str], measures: list[Measure], opening: str, closing: str
) -> Table:
    rows = results.primary_scores[results.primary_scores["method"].isin(methods)]
    rows = rows.sort_values("train_ratio", kind="stable")
    rows = rows.assign(**{m.column: m.scale * rows[m.column] for m in measures})
    keys = ["train_ratio", "method"]
    data = summarise(rows, keys, {m.column: m.heading for m in measures})
    groups = rows.groupby(keys, sort=False)
    cells, bold, has_bounds = groups.size().reset_index(), {}, False
    shown = {
        "Split": cells["train_ratio"].map("{:.0%} to train".format),
        "Method": cells["method"].map(results.labels.method),
    }
    for measure in measures:
        found = data[data["measure"] == measure.heading].reset_index()
        text = [mean_sd(row.mean, row.sd, measure.digits) for row in found.itertuples()]
        is_bound = pd.Series(False, found.index)
        if measure.column.startswith("seconds"):
            is_bound[:] = groups[measure.column.replace("seconds", "stopped")].any().to_numpy()
        shown[measure.heading] = pd.Series(text).mask(is_bound, "≥ " + pd.Series(text))
        # Means that look the same tie.
        means = found["mean"].map(f"{{:.{measure.digits}f}}".format).astype(float)
        best = means.groupby(found["train_ratio"]).transform(
            "max" if measure.more_is_better else "min"
        )
        bold[measure.heading] = set(found.index[(means == best) & ~is_bound])
        has_bounds |= is_bound.any()
    timed = groups["seconds_published"].count().max()
    caption = (
        f"{opening}, on {results.labels.dataset(results.primary)}. Mean ± standard deviation over"
        f" {groups.size().max()} splits. Times are CPU time for one fit at the chosen settings, on"
        f" the first {timed} splits. Bold marks the best mean, and is no test. {closing}"
    )
    caption += " ≥ marks fits that were stopped at a limit." if has_bounds else ""
    return Table(caption.strip(), data, pd.DataFrame(shown), bold)
