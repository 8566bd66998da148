"""The figures of `evaluate`. Each docstring is a caption."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import binomtest
from sklearn.metrics import roc_curve

from mklrepro.report.style import GREY, colour


class Outcome(NamedTuple):
    name: str
    happened: np.ndarray
    risk: np.ndarray


def roc(outcomes: list[Outcome]) -> Figure:
    """Cases found against false alarms, over all thresholds. The diagonal is chance."""
    figure, ax = _square("1 − specificity", "Sensitivity", 1)
    for k, (name, happened, risk) in enumerate(outcomes):
        ax.plot(*roc_curve(happened, risk)[:2], color=colour(k), label=name, clip_on=False)
    _legend(ax, "lower right")
    return figure


def calibration(outcomes: list[Outcome]) -> Figure:
    """The observed rate in groups of rows with similar risks. Bars are Wilson's 95% intervals,
    which take rows as independent. Right risks lie on the diagonal."""
    points = [_binned(outcome) for outcome in outcomes]
    top = min(1, 1.05 * max(max(p["high"].max(), p["risk"].max()) for p in points))
    figure, ax = _square("Predicted risk", "Observed rate", top)
    for k, (outcome, rows) in enumerate(zip(outcomes, points, strict=True)):
        ax.vlines(rows["risk"], rows["low"], rows["high"], color=colour(k), lw=0.8)
        style = {"color": colour(k), "label": outcome.name, "clip_on": False}
        ax.plot(rows["risk"], rows["rate"], "o-", lw=0.8, **style)
    _legend(ax, "upper left")
    return figure


def decision(outcomes: list[Outcome]) -> Figure:
    """The net benefit of acting on each row whose risk passes a threshold t: true positives, less
    t / (1 − t) times the false ones, per row. The model helps where it lies above both acting on
    all (dashed) and on none (zero)."""
    figure = Figure((4.6, 3.6), layout="constrained")
    ax, highest = figure.subplots(), max(outcome.happened.mean() for outcome in outcomes)
    end = np.clip(1.2 * max(outcome.risk.max() for outcome in outcomes), 0.1, 0.99)
    thresholds = np.linspace(0, end, 100)
    odds = thresholds / (1 - thresholds)
    for k, (name, happened, risk) in enumerate(outcomes):
        true, false = (
            np.array([np.mean(rows & (risk > t)) for t in thresholds])
            for rows in (happened, ~happened)
        )
        ax.plot(thresholds, true - odds * false, color=colour(k), label=name)
        ax.plot(thresholds, happened.mean() - odds * (~happened).mean(), "--", c=colour(k), lw=0.8)
    ax.axhline(0, color=GREY, lw=0.8)
    ax.set(xlabel="Threshold of risk", ylabel="Net benefit", xlim=(0, end))
    ax.set_ylim(-0.15 * highest, 1.05 * highest)
    _legend(ax, "upper right")
    return figure


def _binned(outcome: Outcome) -> pd.DataFrame:
    count = int(np.clip(len(outcome.risk) // 20, 2, 10))
    edges = np.quantile(outcome.risk, np.linspace(0, 1, count + 1)[1:-1])
    bins, rows = np.searchsorted(edges, outcome.risk), []
    for own in (bins == k for k in np.unique(bins)):
        found = binomtest(int(outcome.happened[own].sum()), int(own.sum()))
        rows.append(
            (outcome.risk[own].mean(), found.statistic, *found.proportion_ci(method="wilson"))
        )
    return pd.DataFrame(rows, columns=["risk", "rate", "low", "high"])


def _square(across: str, up: str, top: float) -> tuple[Figure, Any]:
    figure = Figure((4.0, 3.8), layout="constrained")
    (ax := figure.subplots()).set(xlabel=across, ylabel=up, xlim=(0, top), ylim=(0, top), aspect=1)
    ax.plot([0, top], [0, top], ":", color=GREY)
    return figure, ax


def _legend(ax: Any, place: str) -> None:
    ax.legend(loc=place, title="Class")
