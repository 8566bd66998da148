"""Layouts that several questions' tables share."""

import numpy as np
import pandas as pd

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.results import Results
from mklrepro.report.formats import Table, effect
from mklrepro.report.summary import as_cells, spread, summarise

CELL = ["dataset", "method", "train_ratio"]


def by_ratio(results: Results, summary: pd.DataFrame, caption: str, **format: int) -> Table:
    """Sorted by data set and measure, in their order of appearance."""
    order = [pd.factorize(summary[key])[0] for key in ("measure", "dataset")]
    summary, labels = summary.iloc[np.lexsort(order)], results.labels
    counts = summary.groupby("dataset", sort=False)["repeats"].max()
    repeats = "; ".join(f"{labels.dataset(name)}: {count}" for name, count in counts.items())
    caption = f"{caption} Mean ± standard deviation over the repeats ({repeats})."
    return Table(caption, summary, spread(labels, as_cells(summary, **format), "train_ratio"))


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
    probed = summary["dataset"].map(results.config.repeats).clip(upper=probes.repeats)
    if missing := int((summary["repeats"] < probed).sum()):
        limits = f"{probes.max_seconds:g} s or {probes.max_megabytes:g} MB"
        caption += (
            f" In {missing} cells, fits passed the limit of {limits} and are not in the mean."
        )
    return by_ratio(results, summary, caption)


def tests_table(rows: pd.DataFrame, columns: dict[str, str], caption: str) -> Table:
    if rows.empty:
        caption = "No claim can be judged with the methods and experiments of this config."
        return Table(caption, pd.DataFrame(columns=["id"]), pd.DataFrame(columns=["Id"]))
    text = rows.assign(
        id=(rows["id"] + " " + rows["variant"]).str.strip(),
        interval=rows.apply(effect, axis=1),
        p_holm=rows["p_holm"].map("{:.2g}".format),
    )
    return Table(caption, rows, text[list(columns)].rename(columns=columns))
