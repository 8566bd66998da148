from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat, pairs
from mklrepro.replication.plan import SECOND_DRAW, Run
from mklrepro.replication.questions.accuracy.judge import accuracy_lead
from mklrepro.replication.questions.controls import C1, C2
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import MARGINS, Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    run, rows = results.plan.confirming, results.confirming_scores
    known = rows["accuracy"].mask(rows["method"] == run.proposed, rows["best_accuracy"])
    found = pairs(run, rows.assign(accuracy=known), "accuracy")
    leads = [accuracy_lead(pair._replace(proposed="the true rule")) for pair in found]
    yield Evidence(C1, [Part("accuracy", leads)])
    if SECOND_DRAW in run.methods:
        yield Evidence(C2, [Part("accuracy", list(_between_draws(run, rows)))])


def _between_draws(run: Run, rows: pd.DataFrame) -> Iterator[Comparison]:
    margin = MARGINS["points"]
    for ratio, part in rows.groupby("train_ratio"):
        accuracy = 100 * by_repeat(part, "accuracy")
        change = accuracy[SECOND_DRAW] - accuracy[run.proposed]
        wording = Wording(
            "a second draw changes the accuracy by", f"points at {ratio:.0%} to train"
        )
        for word, limit in {"loses": -margin, "gains": margin}.items():
            name = f"a second draw {word} less than the margin, {ratio:.0%} to train"
            yield Comparison(name, change, "points", limit, below=limit > 0, wording=wording)
