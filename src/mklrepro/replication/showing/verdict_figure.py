"""A claim's figure: every comparison behind its verdict, with its interval and the margin."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from mklrepro.replication.judging.verdicts import Judged
from mklrepro.report.rules import FAILS, HOLDS, Test
from mklrepro.report.statistics import RATIO
from mklrepro.report.style import BAND, GREY, log_axis, note_figure

CAPTION = (
    "Bars are 95% intervals; one that is not seen lies within its marker. A comparison holds if its"
    " bar lies wholly past the black line, on the arrow's side. The band ends at the margin, and a"
    " comparison fails if its bar falls short of that."
)
_COLOURS = {HOLDS: "#0072B2", FAILS: "#B34700"}


def verdict_figure(verdicts: list[Judged]) -> Figure:
    """A panel for each verdict and unit."""
    bands: dict[tuple[str, str], list[tuple[Test, bool]]] = {}
    for judged in verdicts:
        title = f"{judged.claim.id} {judged.claim.short}"
        title += (
            f", {judged.variant}: {judged.verdict}" if judged.variant else f": {judged.verdict}"
        )
        for finding in judged.findings:
            for test in finding.tests:
                key = title, test.estimate.comparison.unit
                bands.setdefault(key, []).append((test, finding.part.aside))
    if not bands:
        return note_figure("Nothing can be judged with the methods of this config.")
    names = [[_name(test) for test, _ in rows] for rows in bands.values()]
    heights = [len(some) * (0.33 if "\n" in "".join(some) else 0.21) + 0.1 for some in names]
    figure = Figure((7.6, sum(heights) + 0.72 * len(bands)), layout="constrained")
    axes = figure.subplots(len(bands), squeeze=False, height_ratios=heights)[:, 0]
    titles = [title for title, _ in bands]
    for k, (ax, ((title, unit), rows)) in enumerate(zip(axes, bands.items(), strict=True)):
        for place, (test, is_aside) in enumerate(rows):
            _row(ax, place, test, is_aside)
        ax.set_yticks(range(len(rows)), names[k], fontsize=8)
        ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel="Ratio" if unit == RATIO else unit.capitalize())
        ax.grid(False, axis="y")
        ax.use_sticky_edges = False
        if unit == RATIO:
            log_axis(ax, "x")
        if titles.index(title) == k:
            ax.set_title(title, fontweight="bold", loc="right")
    return figure


def _name(test: Test) -> str:
    return textwrap.fill(test.estimate.comparison.name, 54)


def _row(ax: Any, place: int, test: Test, is_aside: bool) -> None:
    found, comparison = test.estimate, test.estimate.comparison
    colour, edges = _COLOURS.get(test.outcome, GREY), (place - 0.5, place + 0.5)
    ax.fill_betweenx(edges, comparison.needs, comparison.margin, color=BAND, lw=0, zorder=0)
    ax.vlines(comparison.needs, *edges, color="black", lw=0.9)
    arrow = {"ha": "right" if comparison.below else "left", "va": "center", "fontsize": 6}
    ax.text(comparison.needs, place - 0.3, "←" if comparison.below else "→", **arrow)
    if not np.isnan(found.low):
        ax.hlines(place, found.low, found.high, color=colour, lw=1.6)
    ax.plot(found.effect, place, "o", color=colour, markersize=4, clip_on=False)
    words = test.outcome + (", a bound" if comparison.at_least or comparison.at_most else "")
    words += " (aside)" if is_aside else ""
    where = ax.get_yaxis_transform()
    ax.text(1.02, place, words, transform=where, va="center", color=colour, fontsize=8)
