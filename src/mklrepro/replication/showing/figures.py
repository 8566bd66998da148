"""Layouts that several questions' figures share. Bars on a curve span the repeats."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.report.labels import Labels
from mklrepro.report.style import curve, dots, log_axis, look, panels
from mklrepro.report.summary import summarise

AXES = {
    "seconds": "Training time (s)",
    "predict_seconds": "Prediction time (s)",
    "megabytes": "Model size (MB)",
    "stored": "Samples stored",
    "accuracy": "Test accuracy (%)",
    "alignment": "Alignment with the linear kernel",
    "overfit": "Training less test accuracy (points)",
}


def dot_grid(
    labels: Labels, summary: pd.DataFrame, across: str, label: str, log: bool = False
) -> Figure:
    """A row of panels per data set (and measure), and a column per value of `across`."""
    by_ratio = across == "train_ratio"
    keys = [
        key for key in ("dataset", "train_ratio", "measure") if key in summary and key != across
    ]
    bands = list(summary.groupby(keys, sort=False))
    heights = [0.2 * rows["method"].nunique() + 0.2 for _, rows in bands]
    size: dict[str, Any] = {"height": sum(heights) / len(bands) + 0.75, "height_ratios": heights}
    columns = list(summary[across].unique())
    figure, axes = panels(
        len(bands), len(columns), sharey="row", sharex="row" if by_ratio else False, **size
    )
    for line, (_, rows) in zip(axes, bands, strict=True):
        methods, first = list(rows["method"].unique()), rows.iloc[0]
        for ax, value in zip(line, columns, strict=True):
            dots(ax, labels, rows[rows[across] == value], methods)
            ratio = value if by_ratio else first.get("train_ratio")
            ax.set_title(
                labels.dataset(first["dataset"]) + (f"\n{ratio:.0%} to train" if ratio else "")
            )
            ax.set_xlabel(label.format(first["measure"] if by_ratio else value))
        for ax in line if log and (rows["mean"] > 0).any() else []:
            log_axis(ax, "x")
    return figure


def in_percent(results: Results, experiment: str) -> pd.DataFrame:
    rows = results.experiment(experiment)
    return rows.assign(accuracy=100 * rows["accuracy"])


def dot_panels(labels: Labels, rows: pd.DataFrame, column: str, label: str) -> Figure:
    summary = summarise(rows, ["dataset", "method"], {column: column})
    methods = list(rows["method"].unique())
    figure, (axes,) = panels(1, rows["dataset"].nunique(), 0.6 + 0.35 * len(methods), sharey=True)
    for ax, (name, part) in zip(axes, summary.groupby("dataset", sort=False), strict=True):
        dots(ax, labels, part, methods)
        ax.set(title=labels.dataset(name), xlabel=label)
    return figure


def name_axes(ax: Any, x_label: str, column: str, logs: str = "") -> None:
    ax.set(xlabel=x_label, ylabel=AXES[column])
    for which in logs:
        log_axis(ax, which)


def method_curves(
    ax: Any, labels: Labels, rows: pd.DataFrame, x: str, y: str, note: str = "", **style: Any
) -> None:
    for method, part in rows.groupby("method", sort=False):
        curve(ax, part, x, y, label=labels.method(method) + note, **look(labels, method), **style)
