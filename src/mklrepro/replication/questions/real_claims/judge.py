from collections.abc import Iterator

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.across_tables import by_ranks, table_means
from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.questions.accuracy.judge import accuracy_leads
from mklrepro.replication.questions.gain.judge import LEARNERS, kernel_gain
from mklrepro.replication.questions.kernels.judge import selection_leads
from mklrepro.replication.questions.memory.judge import memory_rule
from mklrepro.replication.questions.real_claims import A1, A2, A3, A4, B3
from mklrepro.replication.questions.time.judge import time_rule
from mklrepro.replication.results import Results


def judge(results: Results) -> Iterator[Evidence]:
    """The main study's own rules, on each table's means."""
    run, rows = table_means(results)
    yield Evidence(A1, by_ranks(accuracy_leads(run, rows)))
    if results.config.studies["real"].probed_repeats:
        for claim, rule in [(A2, time_rule), (A3, memory_rule)]:
            for variant in VARIANTS:
                yield Evidence(claim, by_ranks(rule(variant)(run, rows)), variant)
    yield Evidence(A4, by_ranks(selection_leads(run, rows)))
    if set(LEARNERS) <= set(run.methods):
        yield Evidence(B3, by_ranks([kernel_gain("the real tables", by_repeat(rows, "accuracy"))]))
