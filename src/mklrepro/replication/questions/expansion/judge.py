from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.questions.expansion import B7
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import KERNEL
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    rows, ratios = results.experiment("expansion"), []
    rows = rows.assign(total=rows["seconds"] + rows["predict_seconds"])
    for words, part in rows[rows["degree"] == 2].groupby("words"):
        seconds = by_repeat(part, "total")
        ratio = seconds[KERNEL] / seconds["expanded_perceptron"]
        ratios.append(Comparison(f"speed-up from expansion, {words} words", ratio, "×", 1))
    yield Evidence(B7, ratios)
