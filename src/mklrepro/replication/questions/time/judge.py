from collections.abc import Iterator

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.evidence import Evidence, Rule, cost_rule, in_both_tiers
from mklrepro.replication.questions.time import A2
from mklrepro.replication.results import Results


def judge(results: Results) -> Iterator[Evidence]:
    for variant in VARIANTS:
        yield in_both_tiers(A2, time_rule(variant), results, variant)


def time_rule(variant: str) -> Rule:
    return cost_rule("seconds", variant, "training time", 1e-3)
