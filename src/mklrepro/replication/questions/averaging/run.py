from collections.abc import Iterator
from itertools import product

from mklrepro.replication.questions.averaging import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import PAIRS
from mklrepro.replication.running.tasks import tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """The linear perceptrons get thirty times the rows, to take a measurable time."""
    for kind, rows in {"linear": 30 * job.settings.rows, "kernel": job.settings.rows}.items():
        for task, method in product(tasks(job, "language", rows=rows), PAIRS[kind]):
            yield task.run(method, timings=5)
