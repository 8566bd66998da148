from collections.abc import Iterator

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.evidence import Evidence, Rule, cost_rule, in_both_tiers
from mklrepro.replication.questions.memory import A3
from mklrepro.replication.results import Results


def judge(results: Results) -> Iterator[Evidence]:
    for variant in VARIANTS:
        yield in_both_tiers(A3, memory_rule(variant), results, variant)


def memory_rule(variant: str) -> Rule:
    return cost_rule("megabytes", variant, "memory", 0.1)
