from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.question import NEGLIGIBLE
from mklrepro.replication.questions.averaging import B2
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import PAIRS
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    seconds, ratios = by_repeat(results.experiment("averaging"), "seconds"), []
    for kind, (plain, averaged) in PAIRS.items():
        name, ratio = f"time with averaging, {kind}", seconds[averaged] / seconds[plain]
        wording = Wording(f"with averaging the {kind} perceptron takes", "as long to train")
        ratios.append(Comparison(name, ratio, RATIO, NEGLIGIBLE, below=True, wording=wording))
    yield Evidence(B2, [Part("training time", ratios)])
