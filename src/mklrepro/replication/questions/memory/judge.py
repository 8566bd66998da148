from collections.abc import Iterator

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.evidence import Evidence, cost_ratios
from mklrepro.replication.questions.memory import A3
from mklrepro.replication.results import Results


def judge(results: Results) -> Iterator[Evidence]:
    run, rows = results.plan.main, results.primary_scores
    for variant in VARIANTS:
        yield Evidence(A3, cost_ratios(run, rows, f"megabytes_{variant}", "memory", 0.1), variant)
