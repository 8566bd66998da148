from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.question import NEGLIGIBLE
from mklrepro.replication.questions.averaging import B2
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import PAIRS
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    seconds, ratios = by_repeat(results.experiment("averaging"), "seconds"), []
    for kind, (plain, averaged) in PAIRS.items():
        ratio = seconds[averaged] / seconds[plain]
        ratios.append(
            Comparison(f"time with averaging, {kind}", ratio, "×", NEGLIGIBLE, below=True)
        )
    yield Evidence(B2, ratios)
