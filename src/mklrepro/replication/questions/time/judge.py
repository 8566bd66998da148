from collections.abc import Iterator

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.evidence import Evidence, cost_ratios
from mklrepro.replication.questions.time import A2
from mklrepro.replication.results import Results


def judge(results: Results) -> Iterator[Evidence]:
    run, rows = results.plan.main, results.primary_scores
    for variant in VARIANTS:
        yield Evidence(A2, cost_ratios(run, rows, f"seconds_{variant}", "time", 1e-3), variant)
