"""Layouts that several questions' tables share."""

import numpy as np
import pandas as pd

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.results import Results
from mklrepro.report.formats import Table
from mklrepro.report.summary import as_cells, spread, summarise

CELL = ["dataset", "method", "train_ratio"]
SINGLE = "fits with one indicator"


def by_ratio(results: Results, summary: pd.DataFrame, caption: str, **format: int) -> Table:
    """Sorted by data set and measure, in their order of appearance."""
    order = [pd.factorize(summary[key])[0] for key in ("measure", "dataset")]
    summary, labels = summary.iloc[np.lexsort(order)], results.labels
    counts = summary.groupby("dataset", sort=False)["repeats"].max()
    repeats = "; ".join(f"{labels.dataset(name)}: {count}" for name, count in counts.items())
    caption = f"{caption} Mean ± standard deviation over the repeats ({repeats})."
    return Table(caption, summary, spread(labels, as_cells(summary, **format), "train_ratio"))


def with_single_fits(summary: pd.DataFrame, rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Add a count of the fits that keep one indicator, which a mean of indicators hides."""
    rows = rows.dropna(subset="indicators_selected")
    singles = rows.assign(single=rows["indicators_selected"] == 1).groupby(keys, sort=False)[
        "single"
    ]
    counts = singles.agg(mean="sum", repeats="size").reset_index().assign(measure=SINGLE)
    return pd.concat([summary, counts], ignore_index=True) if len(counts) else summary


def cost_table(results: Results, unit: str, caption: str) -> Table:
    columns = {f"{unit}_{variant}": name for variant, name in VARIANTS.items()}
    summary = summarise(results.scores, CELL, columns)
    is_mkl = summary["method"].isin(results.scores.dropna(subset="duality_gap")["method"])
    summary = summary[is_mkl | (summary["measure"] == VARIANTS["published"])]
    probes = results.config.probes
    caption += (
        f" MKL is solved to a gap of {probes.tol:g}: as published, by each method's own"
        " algorithm on dense kernels; equally engineered, all by the fast solver."
    )
    stops = _stops(results).assign(at_least=True)
    summary = summary.merge(stops, how="left").assign(
        at_least=lambda rows: rows["at_least"].notna()
    )
    if len(stops):
        limits = f"{probes.max_seconds:g} s or {probes.max_megabytes:g} MB"
        caption += f" ≥ marks a mean with fits that were stopped at {limits}, and count as bounds."
    return by_ratio(results, summary, caption)


def _stops(results: Results) -> pd.DataFrame:
    columns = {f"stopped_{variant}": name for variant, name in VARIANTS.items()}
    stops = summarise(results.scores, CELL, columns)
    return stops.loc[stops["mean"] > 0, [*CELL, "measure"]]
