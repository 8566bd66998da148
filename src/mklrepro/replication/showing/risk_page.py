"""What the page of `compare` says. Its reader has a table, and no claims to check."""

import json
from collections.abc import Iterator

import numpy as np

from mklrepro.errors import first_few
from mklrepro.protocol.scores import gives_one_class
from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.questions.panels.table import smallest_as_good
from mklrepro.replication.questions.risks.table import baseline
from mklrepro.replication.results import Results
from mklrepro.replication.showing.exhibits import exhibit, table
from mklrepro.replication.showing.footer import footer
from mklrepro.report.formats import with_interval
from mklrepro.report.page import Items, Page, Section

_DETAILS = {
    "accuracy": "Accuracy",
    "indicators": "The indicators that the paper's methods select",
    "time": "Training time",
    "fits": "Checks of the fits",
}


def risk_page(results: Results) -> Page:
    settings = results.config.dataset_settings[results.primary]
    words = {"risks": list(_on_risks(results)), "panels": [_on_panels(results)], "curves": []}
    sections = [
        Section(QUESTIONS[name].section or "", [*sentences, exhibit(results, name)])
        for name, sentences in words.items()
    ]
    built = results.plan.tables
    details = [exhibit(results, name, title) for name, title in _DETAILS.items() if name in built]
    limits = [question.limit for question in results.plan.questions if question.for_risk]
    limits.append("All rows come from one table. The command evaluate scores a model on another.")
    limits.append("BayesianMKL is mklrepro's own method, and not Sun and Feng's.")
    sections += [Section("Details", details), Section("Limits", [Items([*filter(None, limits)])])]
    title = f"Predicting {settings.target or results.labels.dataset(results.primary)}"
    return Page("report", title, _lead(results), sections, footer(results))


def _lead(results: Results) -> str:
    data, names = results.data, results.data.class_names
    counts = ", ".join(
        f"“{name}” ({n:,})" for name, n in zip(names, np.bincount(data.y), strict=True)
    )
    text = f"{results.labels.dataset(results.primary)} has {len(data.y):,} labelled rows and"
    text += f" {data.X.shape[1]} indicators. The classes are {counts}."
    if len(names) == 2:
        text += f" The positive class is “{names[1]}”."
    else:
        text += " AUC and calibration are means over each class against the rest."
    repeats, ratio = (
        results.config.repeats(results.primary),
        max(results.config.protocol.train_ratios),
    )
    text += f" Each method was trained on {ratio:.0%} and tested on the rest,"
    text += f" in {repeats} random splits."
    if data.groups is not None:
        text += f" Each of the {len(np.unique(data.groups))} groups stays on one side of a split."
    return f"{text} Nothing here is clinical advice."


def _on_risks(results: Results) -> Iterator[str]:
    data, label, against = table(results, "risks").data, results.labels.method, baseline(results)
    aucs = data[data["measure"] == "auc"].set_index("method").dropna(subset="mean")
    if aucs.empty:
        return
    best = aucs["mean"].idxmax()
    text = f"The highest mean AUC is {with_interval(aucs.loc[best, ['mean', 'low', 'high']], 3)},"
    text += f" by {label(best)}."
    if aucs.at[best, "low"] <= 0.5:
        text += " That may be chance."
    if not against:
        yield f"{text} Logistic regression was not run, so there is no baseline."
    elif aucs["low"].isna().all():
        yield f"{text} Intervals need three splits that differ."
    else:
        if best != against:
            text += f" Logistic regression reaches {aucs.at[against, 'mean']:.3f}."
        losses = data[data["measure"] == "log_loss"].set_index("method")
        better = {
            "AUC": aucs.index[aucs["difference_low"] > 0],
            "log-loss": losses.index[losses["difference_high"] < 0],
        }
        found = [f"in {name}, {', '.join(map(label, m))}" for name, m in better.items() if len(m)]
        if found:
            yield f"{text} Clearly better than logistic regression: {'; '.join(found)}."
        else:
            yield f"{text} No method clearly beats logistic regression, in AUC or log-loss."
    rows = results.primary_scores
    if len(names := rows.loc[gives_one_class(rows) & rows["log_loss"].isna(), "method"].unique()):
        yield (
            "In some splits these gave all test rows one class, so their AUC may mean little:"
            f" {', '.join(map(label, names))}."
        )


def _on_panels(results: Results) -> str:
    data = table(results, "panels").data.set_index("size", drop=False)
    if data.at[0, "excess"] <= data.at[0, "error"]:
        return "No panel clearly does better than giving every row the same risk."
    size, rows = smallest_as_good(data), results.experiment("panels").drop_duplicates("size")
    if size == data.index.max():
        return f"No smaller panel does as well as all {size} indicators."
    names = [
        name for added in rows.loc[rows["size"] <= size, "added"] for name in json.loads(added)
    ]
    return (
        f"The smallest panel that does as well as all {data.index.max()} indicators has {size}:"
        f" {first_few(names, 12)}. Its AUC is {data.at[size, 'auc']:.3f}, against"
        f" {data['auc'].iloc[-1]:.3f}. To save it, run mklrepro fit with --keep {size}."
    )
