from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, pairs
from mklrepro.replication.plan import Run
from mklrepro.replication.questions.accuracy import A1
from mklrepro.replication.results import Results
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    yield Evidence(A1, accuracy_leads(results.plan.main, results.primary_scores))


def accuracy_leads(run: Run, rows: pd.DataFrame) -> list[Comparison]:
    return [
        Comparison(f"accuracy over {name}", 100 * (ours - theirs), "points", overlap=overlap)
        for name, ours, theirs, overlap in pairs(run, rows, "accuracy")
    ]
