"""A claim's figure: every comparison behind its verdict, with its interval and the margin."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.markers import CARETLEFTBASE, CARETRIGHTBASE

from mklrepro.replication.judging.verdicts import Judged
from mklrepro.report.rules import FAILS, HOLDS, Test
from mklrepro.report.statistics import RATIO, Comparison
from mklrepro.report.style import BAND, GREY, log_axis, note_figure

_COLOURS = {HOLDS: "#0072B2", FAILS: "#B34700"}


def verdict_figure(verdicts: list[Judged], data: str = "") -> Figure:
    """A panel for each verdict, and for each thing that it needs. `data` names their source."""
    bands: dict[tuple[str, str], list[tuple[Test, bool]]] = {}
    for judged in verdicts:
        title = ", ".join(filter(None, [f"{judged.claim.id} {judged.claim.short}", judged.variant]))
        for finding in judged.findings:
            for test in finding.tests:
                key = f"{title}: {judged.verdict}", _need(test.estimate.comparison)
                bands.setdefault(key, []).append((test, finding.part.aside))
    if not bands:
        return note_figure("Nothing can be judged with the methods of this config.")
    names = [[_name(test) for test, _ in rows] for rows in bands.values()]
    heights = [len(some) * (0.33 if "\n" in "".join(some) else 0.21) + 0.1 for some in names]
    figure = Figure((7.6, sum(heights) + 0.72 * len(bands) + 0.2), layout="constrained")
    axes = figure.subplots(len(bands), squeeze=False, height_ratios=heights)[:, 0]
    titles = [title for title, _ in bands]
    for k, (ax, ((title, need), rows)) in enumerate(zip(axes, bands.items(), strict=True)):
        comparison = rows[0][0].estimate.comparison
        ax.use_sticky_edges = False
        ax.axvspan(comparison.needs, comparison.margin, color=BAND, lw=0, zorder=0)
        ax.axvline(comparison.needs, color="black", lw=0.9)
        for place, (test, is_aside) in enumerate(rows):
            _row(ax, place, test, is_aside)
        ax.set_yticks(range(len(rows)), names[k], fontsize=8)
        ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel=need)
        ax.grid(False, axis="y")
        if comparison.unit == RATIO:
            log_axis(ax, "x")
        if titles.index(title) == k:
            ax.set_title(title, fontweight="bold", loc="right")
    if data:
        figure.supxlabel(data, x=0.01, ha="left", color=GREY, fontsize=8)
    return figure


def verdict_caption(verdicts: list[Judged]) -> str:
    found = [test.estimate for j in verdicts for finding in j.findings for test in finding.tests]
    comparisons = [estimate.comparison for estimate in found]
    text = "Bars are 95% intervals. A comparison holds if its bar lies wholly on the claim's side"
    text += " of the black line."
    if any(c.margin != c.needs for c in comparisons):
        text += " The band ends at the margin. One that does not hold rules out that much."
    if any(c.margin == c.needs for c in comparisons):
        text += " Where there is no band, it fails if its bar lies wholly on the other side."
    text += " A failure must survive Holm's correction."
    if any(estimate.is_calculation for estimate in found):
        text += " A quantity that does not vary has no bar."
    if any(c.at_least or c.at_most for c in comparisons):
        text += " An arrow marks a bound, from fits that were stopped: the truth lies on its side."
    return text


def _need(comparison: Comparison) -> str:
    unit = "Ratio" if comparison.unit == RATIO else comparison.unit.capitalize()
    return f"{unit}; the claim needs {'under' if comparison.below else 'over'} {comparison.needs:g}"


def _name(test: Test) -> str:
    return textwrap.fill(test.estimate.comparison.name, 54)


def _row(ax: Any, place: int, test: Test, is_aside: bool) -> None:
    found, comparison = test.estimate, test.estimate.comparison
    colour = _COLOURS.get(test.outcome, GREY)
    ax.plot([found.low, found.high], [place, place], color=colour, lw=1.6)
    ax.plot(found.effect, place, "o", color=colour, markersize=4, clip_on=False)
    for is_open, end, arrow in [
        (comparison.at_most, found.low, CARETLEFTBASE),
        (comparison.at_least, found.high, CARETRIGHTBASE),
    ]:
        if is_open:
            ax.plot(found.effect if np.isnan(end) else end, place, marker=arrow, color=colour, ms=7)
    words = test.outcome + (" (aside)" if is_aside else "")
    where = ax.get_yaxis_transform()
    ax.text(1.02, place, words, transform=where, va="center", color=colour, fontsize=8)
