from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.order import B1
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import PAIRS
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    parts = []
    for name, rows, overlap in each_dataset(results.experiment("order")):
        sd, falls = 100 * by_repeat(rows, "accuracy", how="std"), []
        for kind, (plain, averaged) in PAIRS.items():
            title = f"fall in the spread over orders, {kind}, {name}"
            subject = f"with averaging, the {kind} perceptron's spread over orders on {name} is"
            wording = Wording(subject, "points smaller", "points larger")
            fall = sd[plain] - sd[averaged]
            falls.append(Comparison(title, fall, "points", overlap=overlap, wording=wording))
        parts.append(Part(name, falls))
    yield Evidence(B1, parts)
