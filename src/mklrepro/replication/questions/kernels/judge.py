from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import (
    Evidence,
    Pair,
    in_both_tiers,
    only_mkl,
    pairs,
    rivals,
)
from mklrepro.replication.plan import Run
from mklrepro.replication.questions.kernels import A4
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    yield in_both_tiers(A4, selection_leads, results)._replace(note=_note(results))


def _note(results: Results) -> str:
    run, rows = results.plan.confirming, results.confirming_scores
    singles = (rows["indicators_selected"] == 1).groupby(rows["method"]).agg(["sum", "size"])
    counts = [
        f"{run.label(name)} in {singles.at[name, 'sum']} of {singles.at[name, 'size']}"
        for name in [run.proposed, *rivals(run, rows)]
        if name in singles.index and singles.at[name, "sum"]
    ]
    text = "A method with one kernel per indicator has fewer to select from, by construction."
    return f"{text} Some fits keep one indicator alone: {', '.join(counts)}." if counts else text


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
