"""The figure of a study of any name."""

import json

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mklrepro.protocol.scores import SWEPT
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid
from mklrepro.replication.showing.study_table import swept_key, value_text
from mklrepro.replication.showing.tables import SINGLE
from mklrepro.report.formats import number
from mklrepro.report.style import legend, log_axis, look, panels


def study_figure(results: Results, study: str, summary: pd.DataFrame) -> Figure:
    """Dots for each method, or curves if the study sweeps a key."""
    summary = summary[~summary["measure"].isin(["precision %", SINGLE])]
    if results.config.studies[study].variants:
        return _variants(results, summary)
    if SWEPT in summary:
        return _curves(results, study, summary)
    return dot_grid(results.labels, summary, "measure", "{}")


def _variants(results: Results, summary: pd.DataFrame) -> Figure:
    """Each variant is drawn as a data set of its own."""
    names = summary["dataset"].map(results.labels.dataset) + "\n" + summary[SWEPT].map(value_text)
    return dot_grid(results.labels, summary.assign(dataset=names), "measure", "{}")


def _curves(results: Results, study: str, summary: pd.DataFrame) -> Figure:
    labels, swept = results.labels, list(summary[SWEPT].unique())
    values = [json.loads(text) for text in swept]
    are_numbers = all(type(value) in (int, float) and np.isfinite(value) for value in values)
    places = values if are_numbers else list(range(len(values)))
    summary = summary.assign(x=summary[SWEPT].map(dict(zip(swept, places, strict=True))))
    # Curves at several ratios get panels of their own, unless the ratio is what is swept.
    keys = ["dataset"]
    if "train_ratio" in summary and summary.groupby(SWEPT)["train_ratio"].nunique().max() > 1:
        keys.append("train_ratio")
    bands, measures = list(summary.groupby(keys, sort=False)), summary["measure"].unique()
    figure, axes = panels(len(bands), len(measures), height=3.2)
    for line, (key, rows) in zip(axes, bands, strict=True):
        for ax, measure in zip(line, measures, strict=True):
            shown = rows[rows["measure"] == measure].dropna(subset="mean")
            for method, part in shown.groupby("method", sort=False):
                part = part.sort_values("x")
                style = {"label": labels.method(method), "elinewidth": 0.7, **look(labels, method)}
                ax.errorbar(part["x"], part["mean"], part["sd"].fillna(0), **style)
            if are_numbers and max(values) >= 8 * min(values) > 0:
                log_axis(ax, "x")
            ax.set_xticks(
                places, list(map(number, values) if are_numbers else map(value_text, swept))
            )
            detail = f"\n{key[1]:.0%} to train" if len(key) > 1 else ""
            ax.set(xlabel=swept_key(results, study), ylabel=measure)
            ax.set_title(labels.dataset(key[0]) + detail)
    legend(figure)
    return figure
