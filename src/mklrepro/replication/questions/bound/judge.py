from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, pairs
from mklrepro.replication.questions.bound import A5
from mklrepro.replication.results import Results
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    rows, ratio = results.experiment("bound"), max(results.config.protocol.train_ratios)
    rows = rows[rows["all_widths"] == 1].assign(train_ratio=ratio)
    ratios = [
        Comparison(f"bound of {name}", theirs / ours, "×", 1, overlap=overlap)
        for name, ours, theirs, overlap in pairs(results.plan.main, rows, "bound")
    ]
    yield Evidence(A5, ratios)
