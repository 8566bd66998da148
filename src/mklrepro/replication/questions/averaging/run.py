from collections.abc import Iterator

from mklrepro.replication.questions.averaging import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import PAIRS
from mklrepro.replication.running.tasks import tasks

_TURNS = 3


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """The two of a pair take turns, so that a busy moment slows both, and each keeps its best.

    The linear perceptrons get thirty times the rows, to take a measurable time.
    """
    for kind, rows in {"linear": 30 * job.settings.rows, "kernel": job.settings.rows}.items():
        for task in tasks(job, "language", rows=rows):
            turns = [[task.run(name, timings=1) for name in PAIRS[kind]] for _ in range(_TURNS)]
            for runs in zip(*turns, strict=True):
                yield min(runs, key=lambda row: row["seconds"])
