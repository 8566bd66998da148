from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.question import NEGLIGIBLE
from mklrepro.replication.questions.cache import B6
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import CACHED, KERNEL
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    rows = results.experiment("cache")
    share, epochs = rows["duplicates"].max(), rows["epochs"].max()
    seconds = by_repeat(rows[(rows["duplicates"] == share) & (rows["epochs"] == epochs)], "seconds")
    name = f"speed-up from the cache, {share:.0%} duplicates, run to convergence or {epochs} epochs"
    yield Evidence(B6, [Comparison(name, seconds[KERNEL] / seconds[CACHED], "×", NEGLIGIBLE, True)])
