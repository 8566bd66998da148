from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, Pair, in_both_tiers, only_mkl, pairs
from mklrepro.replication.plan import Run
from mklrepro.replication.questions.kernels import A4
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    yield in_both_tiers(A4, selection_leads, results)


def selection_leads(run: Run, rows: pd.DataFrame) -> list[Part]:
    rows = only_mkl(run, rows)
    return [
        Part(unit, [_fewer(unit, pair) for pair in pairs(run, rows, f"{unit}_selected")])
        for unit in ("kernels", "indicators")
    ]


def _fewer(unit: str, pair: Pair) -> Comparison:
    than = f"{unit} than {pair.baseline} {pair.setting}"
    wording = Wording(f"{pair.proposed} selects", f"fewer {than}", f"more {than}")
    name = f"fewer {unit} than {pair.name}"
    return Comparison(name, pair.theirs - pair.ours, unit, wording=wording)
