from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, only_mkl, pairs
from mklrepro.replication.plan import Run
from mklrepro.replication.questions.kernels import A4
from mklrepro.replication.results import Results
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    yield Evidence(A4, selection_leads(results.plan.main, results.primary_scores))


def selection_leads(run: Run, rows: pd.DataFrame) -> list[Comparison]:
    return [
        Comparison(f"fewer {unit} than {name}", theirs - ours, unit, overlap=overlap)
        for unit in ("kernels", "indicators")
        for name, ours, theirs, overlap in pairs(run, only_mkl(run, rows), f"{unit}_selected")
    ]
