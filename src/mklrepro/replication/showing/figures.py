"""Layouts that several questions' figures share. Bars on a curve span the repeats."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.differences import reference
from mklrepro.replication.plan import Run
from mklrepro.replication.results import Results
from mklrepro.report.labels import Labels
from mklrepro.report.statistics import MARGINS
from mklrepro.report.style import BAND, curve, dots, log_axis, look, note_figure, panels
from mklrepro.report.summary import ranges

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
    size: dict[str, Any] = {"height": sum(heights) / len(bands) + 0.55, "height_ratios": heights}
    columns = list(summary[across].unique())
    figure, axes = panels(
        len(bands), len(columns), sharey="row", sharex="row" if by_ratio or log else False, **size
    )
    for line, (_, rows) in zip(axes, bands, strict=True):
        methods, first = list(rows["method"].unique()), rows.iloc[0]
        for ax, value in zip(line, columns, strict=True):
            dots(ax, labels, rows[rows[across] == value], methods)
            ax.set_xlabel(label.format(first["measure"] if by_ratio else value))
            if by_ratio:
                ax.set_title(f"{value:.0%} to train", fontsize=9)
        title = labels.dataset(first["dataset"])
        if not by_ratio and "train_ratio" in first:
            title += f", {first['train_ratio']:.0%} to train"
        # Matplotlib would make room for a wide title by narrowing its panel.
        line[0].set_title("\n" if by_ratio else " ", loc="left")
        above = {"xytext": (0, 19 if by_ratio else 6), "textcoords": "offset points"}
        line[0].annotate(
            title, (0, 1), xycoords="axes fraction", weight="bold", in_layout=False, **above
        )
        for ax in line if log and (rows["mean"] > 0).any() else []:
            log_axis(ax, "x")
    return figure


def difference_grid(results: Results, run: Run, rows: pd.DataFrame) -> Figure:
    """For the rows of `differences`."""
    if rows.empty:
        return note_figure("There is no other method to compare with.")
    rows = rows.assign(mean=rows["difference"], measure=run.label(reference(run)))
    figure = dot_grid(results.labels, rows, "train_ratio", "Points above\n{}")
    for ax in figure.axes:
        mark_margin(ax)
    return figure


def mark_margin(ax: Any) -> None:
    ax.axvspan(-MARGINS["points"], MARGINS["points"], color=BAND, lw=0, zorder=0)
    ax.axvline(0, color="black", lw=0.8)


def cost_grid(results: Results, unit: str, label: str, least: float) -> Figure:
    rows = results.scores[results.scores["train_ratio"] == results.scores["train_ratio"].max()]
    columns = {f"{unit}_{variant}": name for variant, name in VARIANTS.items()}
    rows = rows.assign(**{column: rows[column].clip(least) for column in columns})
    summary = ranges(rows, ["dataset", "method", "train_ratio"], columns)
    return dot_grid(results.labels, summary, "measure", label, log=True)


def in_percent(results: Results, experiment: str) -> pd.DataFrame:
    rows = results.experiment(experiment)
    return rows.assign(accuracy=100 * rows["accuracy"])


def dot_panels(labels: Labels, rows: pd.DataFrame, column: str, label: str) -> Figure:
    summary = ranges(rows, ["dataset", "method"], {column: column})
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
