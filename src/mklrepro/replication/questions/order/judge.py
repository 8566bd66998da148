from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.order import B1
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import PAIRS
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    falls = []
    for name, part, overlap in each_dataset(results.experiment("order")):
        sd = 100 * by_repeat(part, "accuracy", how="std")
        for kind, (plain, averaged) in PAIRS.items():
            title = f"fall in the spread over orders, {kind}, {name}"
            falls.append(Comparison(title, sd[plain] - sd[averaged], "points", overlap=overlap))
    yield Evidence(B1, falls)
