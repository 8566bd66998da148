from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.questions.expansion import B7
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import KERNEL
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
    yield Evidence(B7, [Part("time", ratios)])
