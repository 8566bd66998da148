"""From rows of results to means and standard deviations, tidy and as text."""

from typing import Any

import pandas as pd

from mklrepro.report.formats import mean_sd
from mklrepro.report.labels import Labels


def summarise(rows: pd.DataFrame, keys: list[str], columns: dict[str, str]) -> pd.DataFrame:
    """Mean, standard deviation and count of each column, under the name that it maps to."""
    return _grouped(rows, keys, columns).agg(mean="mean", sd="std", repeats="count").reset_index()


def ranges(rows: pd.DataFrame, keys: list[str], columns: dict[str, str]) -> pd.DataFrame:
    """The same, with the least and the largest value: bars between them show nothing impossible."""
    return _grouped(rows, keys, columns).agg(mean="mean", low="min", high="max").reset_index()


def _grouped(rows: pd.DataFrame, keys: list[str], columns: dict[str, str]) -> Any:
    long = rows.melt(keys, list(columns), "measure", "amount")
    long["measure"] = long["measure"].map(columns)
    return long.groupby([*keys, "measure"], sort=False)["amount"]


def as_cells(summary: pd.DataFrame, scale: float = 1, digits: int | None = None) -> pd.DataFrame:
    """The summary's keys, and a `cell` of mean ± sd."""
    pairs = zip(scale * summary["mean"], scale * summary["sd"], strict=True)
    keys = summary.drop(columns=["mean", "sd", "repeats", "at_least"], errors="ignore")
    cells = keys.assign(cell=[mean_sd(mean, sd, digits) for mean, sd in pairs])
    if "at_least" in summary:
        cells["cell"] = cells["cell"].mask(summary["at_least"], "≥ " + cells["cell"].astype(str))
    return cells


def spread(labels: Labels, cells: pd.DataFrame, across: str) -> pd.DataFrame:
    """One column of cells for each value of `across`, under the names that readers see."""
    names = {"dataset": labels.dataset, "method": labels.method}
    names["train_ratio"] = "{:.0%} to train".format
    keys = [key for key in cells if key not in (across, "cell")]
    if "measure" in keys and cells["measure"].nunique() == 1:
        keys.remove("measure")
    # Labels come last, since two methods may share one.
    wide = cells.pivot_table("cell", keys, across, aggfunc="first", sort=False, dropna=True)
    wide = wide.fillna("–").rename(columns=names.get(across, str)).rename_axis(columns=None)
    shown = wide.index.to_frame(index=False)
    for key in keys:
        shown[key] = shown[key].map(names.get(key, str))
    return pd.concat([shown, wide.reset_index(drop=True)], axis=1).rename(columns=_heading)


def _heading(key: str) -> str:
    return {"dataset": "Data set", "train_ratio": "Split"}.get(key, key[0].upper() + key[1:])
