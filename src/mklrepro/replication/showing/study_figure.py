"""The figure of a study of any name."""

import json

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mklrepro.protocol.scores import SWEPT
from mklrepro.replication.judging.differences import differences, reference
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid, mark_margin
from mklrepro.replication.showing.study_table import swept_key, value_text
from mklrepro.report.formats import number
from mklrepro.report.style import curve, legend, log_axis, look, panels
from mklrepro.report.summary import ranges

_COUNTS = {"kernels_selected": "Kernels selected", "indicators_selected": "Indicators selected"}
_ACCURACY = "Accuracy (%)"


def study_caption(results: Results, study: str) -> str:
    if results.config.studies[study].sweep:
        return "Means against the swept value. Bars span the repeats."
    return (
        "Paired differences in accuracy have 95% intervals for bars, and the band is the margin."
        " All other bars span the repeats."
    )


def study_figure(results: Results, study: str) -> Figure:
    """Dots for each method, or curves if the study sweeps a key."""
    rows = results.study(study)
    rows = rows.assign(accuracy=100 * rows["accuracy"])
    measures = {"accuracy": _ACCURACY} | {c: n for c, n in _COUNTS.items() if rows[c].notna().any()}
    if results.config.studies[study].sweep:
        return _curves(results, study, rows, measures)
    keys, runs = ["dataset", "method", "train_ratio"], results.plan.runs(study)
    lead, parts = f"Points of accuracy above\n{results.labels.method(reference(runs[0]))}", []
    for run in runs:
        summary = ranges(rows[rows[SWEPT] == run.swept] if run.swept else rows, keys, measures)
        if len(run.methods) > 1:
            leads = differences(run, results.scores_of(run)).rename(columns={"difference": "mean"})
            summary = summary.merge(leads, "left", keys, suffixes=("", "_lead"))
            for column in ("mean", "low", "high"):
                summary[column] = summary[column].mask(
                    summary["measure"] == _ACCURACY, summary[f"{column}_lead"]
                )
            summary = summary.replace({"measure": {_ACCURACY: lead}})
        if run.swept:  # Each variant is drawn as a data set of its own.
            names = summary["dataset"].map(results.labels.dataset)
            summary["dataset"] = f"{value_text(run.swept)}: " + names
        parts.append(summary)
    figure = dot_grid(results.labels, pd.concat(parts), "measure", "{}")
    for ax in figure.axes[:: len(measures)] if len(runs[0].methods) > 1 else []:
        mark_margin(ax)
    return figure


def _curves(results: Results, study: str, rows: pd.DataFrame, measures: dict[str, str]) -> Figure:
    labels, swept = results.labels, list(rows[SWEPT].unique())
    values = [json.loads(text) for text in swept]
    are_numbers = all(type(value) in (int, float) and np.isfinite(value) for value in values)
    places = values if are_numbers else list(range(len(values)))
    rows = rows.assign(x=rows[SWEPT].map(dict(zip(swept, places, strict=True))))
    # Curves at several ratios get panels of their own, unless the ratio is what is swept.
    keys = ["dataset"]
    if rows.groupby(SWEPT)["train_ratio"].nunique().max() > 1:
        keys.append("train_ratio")
    bands = list(rows.groupby(keys, sort=False))
    figure, axes = panels(len(bands), len(measures), height=3.2)
    for line, (key, band) in zip(axes, bands, strict=True):
        for ax, (column, name) in zip(line, measures.items(), strict=True):
            for method, part in band.groupby("method", sort=False):
                curve(ax, part, "x", column, label=labels.method(method), **look(labels, method))
            if are_numbers and max(values) >= 8 * min(values) > 0:
                log_axis(ax, "x")
            ax.set_xticks(
                places, list(map(number, values) if are_numbers else map(value_text, swept))
            )
            detail = f"\n{key[1]:.0%} to train" if len(key) > 1 else ""
            ax.set(xlabel=swept_key(results, study), ylabel=name)
            ax.set_title(labels.dataset(key[0]) + detail)
    legend(figure)
    return figure
