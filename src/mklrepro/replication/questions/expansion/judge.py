from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.questions.expansion import B7
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import KERNEL
from mklrepro.report.formats import number
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    rows, ratios = results.experiment("expansion"), []
    rows = rows.assign(total=rows["seconds"] + rows["predict_seconds"])
    for words, part in rows[rows["degree"] == 2].groupby("words"):
        seconds = by_repeat(part, "total")
        name, ratio = (
            f"speed-up from expansion, {words} words",
            seconds[KERNEL] / seconds["expanded_perceptron"],
        )
        wording = Wording(f"at degree 2 on {words:,} words, expansion is", "as fast as the kernel")
        ratios.append(Comparison(name, ratio, RATIO, wording=wording))
    yield Evidence(B7, [Part("time", ratios)], note=_memory(rows))


def _memory(rows: pd.DataFrame) -> str:
    largest = rows[rows["words"] == rows["words"].max()]
    size = largest.groupby(["method", "degree"])["megabytes"].mean().map(number)
    return (
        f"Its price is memory: on {rows['words'].max():,} words it needs"
        f" {size['expanded_perceptron', 2]} MB at degree 2 and {size['expanded_perceptron', 3]} MB"
        f" at degree 3, where the kernel needs {size[KERNEL, 3]} MB. The expansion's sizes are"
        " calculated."
    )
