"""The table of a study of any name."""

import json
from collections.abc import Iterator

import pandas as pd

from mklrepro.protocol.samples import NEW_PATIENTS
from mklrepro.protocol.scores import SWEPT
from mklrepro.replication.judging import differences
from mklrepro.replication.plan import Run
from mklrepro.replication.questions.accuracy.judge import accuracy_leads
from mklrepro.replication.questions.kernels.judge import selection_leads
from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import with_single_fits
from mklrepro.report.formats import Table
from mklrepro.report.rules import find, verdict
from mklrepro.report.summary import as_cells, spread, summarise

ACCURACY, KERNELS = "accuracy %", "kernels"
_RULES = {"A1": accuracy_leads, "A4": selection_leads}


def study_table(
    results: Results, study: str, caption: str = "", judged: bool = True, **measures: str
) -> Table:
    """With `judged`, claims A1 and A4 get a verdict on each data set, by the main study's rules."""
    scores = results.study(study)
    summary = study_summary(scores, indicators_selected="indicators", **measures)
    summary = with_single_fits(summary, scores, _keys(summary))
    return compared(results, study, summary, caption, judged)


def study_summary(scores: pd.DataFrame, **measures: str) -> pd.DataFrame:
    scores = scores.assign(
        **{c: 100 * scores[c] for c in ("accuracy", "auc", "recall", "precision")}
    )
    measures = {"accuracy": ACCURACY, "kernels_selected": KERNELS, **measures}
    measures = {column: name for column, name in measures.items() if scores[column].notna().any()}
    keys = [key for key in ("dataset", SWEPT, "method") if key in scores]
    if scores["train_ratio"].nunique() > 1:
        keys.append("train_ratio")
    return summarise(scores, keys, measures)


def compared(
    results: Results, study: str, summary: pd.DataFrame, caption: str, judged: bool = False
) -> Table:
    """The summary, with each method's difference in accuracy from the proposed one."""
    keys = _keys(summary)
    parts = [(run, results.scores_of(run)) for run in results.plan.runs(study)]
    leads = pd.concat(
        differences.differences(run, rows).assign(**{SWEPT: run.swept}) for run, rows in parts
    )
    cells = [as_cells(summary, digits=1)]
    cells.append(leads[keys].assign(measure="difference", cell=differences.as_text(leads)))
    leads = leads[[*keys, "difference", "low", "high"]].assign(measure=ACCURACY)
    data = summary.merge(leads, how="left", on=[*keys, "measure"])
    if judged and len(verdicts := pd.DataFrame(_verdicts(parts))):
        where = [key for key in ("dataset", SWEPT) if key in keys]
        wide = verdicts.pivot(index=where, columns="measure", values="cell").reset_index()
        data = data.merge(wide, how="left", on=where)
        rows = summary[keys].drop_duplicates([*where, "method"])
        cells.append(rows.merge(verdicts[[*where, "method", "measure", "cell"]]))
        caption += " The verdicts on claims A1 and A4 stand in the proposed method's row."
    shown = spread(results.labels, pd.concat(cells), "measure")
    if SWEPT in keys:
        heading = SWEPT.capitalize()
        shown[heading] = shown[heading].map(value_text)
        shown = shown.rename(columns={heading: swept_key(results, study)})
    return Table(f"{caption} {_how(results, study, len(leads) > 0)}".strip(), data, shown)


def swept_key(results: Results, study: str) -> str:
    (key,) = results.config.studies[study].sweep or ["variant"]
    return key.rpartition(".")[2]


def value_text(swept: str) -> str:
    return str(json.loads(swept))


def _keys(summary: pd.DataFrame) -> list[str]:
    return list(summary.columns[: summary.columns.get_loc("measure")])


def _verdicts(parts: list[tuple[Run, pd.DataFrame]]) -> Iterator[dict]:
    for run, scores in parts:
        for dataset, rows in scores.groupby("dataset", sort=False):
            for claim, rule in _RULES.items():
                if findings := find(rule(run, rows)):
                    row = {"dataset": dataset, SWEPT: run.swept, "method": run.proposed}
                    yield row | {"measure": claim, "cell": verdict(findings)}


def _how(results: Results, study: str, has_differences: bool) -> str:
    runs = results.plan.runs(study)
    shares = sorted({ratio for run in runs for ratio in run.config.protocol.train_ratios})
    counts = sorted({run.config.repeats(name) for run in runs for name in run.config.datasets})
    text = (
        f"Mean ± standard deviation over {' or '.join(map(str, counts))} repeats,"
        f" {', '.join(f'{ratio:.0%}' for ratio in shares)} to train."
    )
    if any(run.is_fresh(name) for run in runs for name in run.config.datasets):
        text += " On synthetic data each repeat is a fresh cohort, with the expected accuracy on"
        text += f" {NEW_PATIENTS:,} new patients."
    for key in results.config.studies[study].sweep if study in results.config.studies else []:
        text += f" The sweep sets {key}, and nothing else."
    if has_differences:
        against = results.labels.method(differences.reference(runs[0]))
        text += f" The difference is in points of accuracy, less that of {against}"
        text += f" ({differences.INTERVAL})."
    return text
