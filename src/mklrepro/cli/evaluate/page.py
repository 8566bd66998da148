"""What the page of `evaluate` says."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mklrepro import __version__
from mklrepro.cli.evaluate import curves
from mklrepro.report.formats import Table, with_interval
from mklrepro.report.page import Exhibit, Items, Page, Section
from mklrepro.report.style import png, use_style
from mklrepro.risk.metrics import each_class, resamples

KIND = "evaluate"
_MEANINGS = {
    "auc": ("AUC", "1 is perfect, and 0.5 is chance"),
    "brier": ("Brier score", "Lower is better; one risk for all gives {brier:.3f}"),
    "log_loss": ("Log-loss", "Lower is better; one risk for all gives {loss:.3f}"),
    "calibration_slope": ("Calibration slope", "Best at 1; below it, risks are too extreme"),
    "calibration_intercept": ("Calibration intercept", "Best at 0; above it, risks are too low"),
    "sensitivity": ("Sensitivity", "The share of cases found, {rule}"),
    "specificity": ("Specificity", "The share of others cleared, {rule}"),
}
_FEW_EVENTS = 100


class Evaluation(NamedTuple):
    model: str
    table: str
    target: str
    classes: list[str]
    y: np.ndarray
    risks: np.ndarray
    is_grouped: bool
    threshold: float
    metrics: pd.DataFrame
    remarks: list[str]


def page(found: Evaluation) -> Page:
    use_style()
    outcomes = [
        curves.Outcome(found.classes[k], is_it, found.risks[:, k])
        for k, is_it in each_class(found.y, found.risks)
    ]
    drawn = {"ROC curve": curves.roc, "Calibration": curves.calibration}
    drawn["Decision curve"] = curves.decision
    sections = [Section("Scores", [_summary(found), Exhibit("metrics", _table(found))])]
    for heading, draw in drawn.items():
        exhibit = Exhibit(draw.__name__, figure=png(draw(outcomes)), caption=draw.__doc__ or "")
        sections.append(Section(heading, [exhibit]))
    limits = ["Scores on rows that the model was trained on are too good.", *found.remarks]
    if (fewest := min(min(o.happened.sum(), (~o.happened).sum()) for o in outcomes)) < _FEW_EVENTS:
        limits.append(f"The rarest class has too few rows ({fewest}) for a precise calibration.")
    counts = np.bincount(found.y, minlength=len(found.classes))
    listed = ", ".join(f"{name} ({n:,})" for name, n in zip(found.classes, counts, strict=True))
    which = f" The positive class is {found.classes[1]}." if len(counts) == 2 else ""
    lead = (
        f"The model {found.model} on {len(found.y):,} rows of {found.table}: {listed}.{which}"
        " Nothing here is clinical advice."
    )
    sections.append(Section("Limits", [Items(limits)]))
    title = f"How well does the model predict {found.target}?"
    return Page(KIND, title, lead, sections, f"mklrepro {__version__}")


def _summary(found: Evaluation) -> str:
    rows = found.metrics.set_index("metric")
    text = f"The AUC is {with_interval(rows.loc['auc'], digits=2)}."
    if len(found.classes) > 2:
        return f"{text} All scores but the log-loss are means over each class against the rest."
    text += f" The mean risk is {found.risks[:, 1].mean():.1%}, and the observed rate"
    text += f" {found.y.mean():.1%}."
    faults = {
        "too low": rows.at["calibration_intercept", "low"] > 0,
        "too high": rows.at["calibration_intercept", "high"] < 0,
        "too extreme": rows.at["calibration_slope", "high"] < 1,
        "too timid": rows.at["calibration_slope", "low"] > 1,
    }
    if shown := [fault for fault, is_shown in faults.items() if is_shown]:
        return f"{text} On this table the risks are {' and '.join(shown)}."
    return f"{text} The intervals allow a correct calibration."


def _table(found: Evaluation) -> Table:
    rates = np.bincount(found.y) / len(found.y)
    rates, is_binary = rates[rates > 0], len(found.classes) == 2
    facts = {
        "brier": np.mean(rates * (1 - rates)),
        "loss": -rates @ np.log(rates),
        "rule": f"at a risk above {found.threshold:g}" if is_binary else "by the likeliest class",
    }
    shown = [
        (name, with_interval((row.value, row.low, row.high), 3), meaning.format(**facts))
        for row in found.metrics.itertuples()
        for name, meaning in [_MEANINGS[row.metric]]
    ]
    units = "whole groups" if found.is_grouped else "the rows"
    caption = f"With 95% intervals, from {resamples(len(found.y)):,} bootstrap samples of {units}."
    return Table(caption, found.metrics, pd.DataFrame(shown, columns=["Score", "Value", "Reading"]))
