from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, Pair, in_both_tiers, pairs
from mklrepro.replication.plan import Run
from mklrepro.replication.questions.accuracy import A1
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part, find, verdict
from mklrepro.report.sentences import clause, deciding
from mklrepro.report.statistics import Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    yield in_both_tiers(A1, accuracy_leads, results)._replace(note=_on_other_scenarios(results))


def accuracy_leads(run: Run, rows: pd.DataFrame) -> list[Part]:
    return [Part("accuracy", [accuracy_lead(pair) for pair in pairs(run, rows, "accuracy")])]


def accuracy_lead(pair: Pair) -> Comparison:
    than = f"accurate than {pair.baseline} {pair.setting}"
    wording = Wording(f"{pair.proposed} is", f"points more {than}", f"points less {than}")
    name, lead = f"accuracy over {pair.name}", 100 * (pair.ours - pair.theirs)
    return Comparison(name, lead, "points", overlap=pair.overlap, wording=wording)


def _on_other_scenarios(results: Results) -> str:
    settings = results.config.dataset_settings[results.primary]
    if not settings.is_synthetic or settings.scenario != "clinical":
        return ""
    text = "The main scenario is linear in the log-odds, which favours smooth kernels."
    if "scenarios" not in results.studies or len(runs := results.plan.runs("scenarios")) > 1:
        return f"{text} The target scenarios repeats the test on others."
    for name, rows in results.study("scenarios").groupby("dataset", sort=False):
        if findings := find(accuracy_leads(runs[0], rows)):
            label = results.labels.dataset(name)
            text += f" {label}: {verdict(findings)}; {clause(deciding(findings))}."
    return text
