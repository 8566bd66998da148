from collections.abc import Iterator

from mklrepro.replication.questions.mistakes import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import KERNEL
from mklrepro.replication.running.tasks import tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Label noise sets the number of mistakes, at a fixed number of rows."""
    for noise in job.settings.noises:
        for task in tasks(job, "language", noise=noise):
            yield task.run(KERNEL, timings=1) | {"noise": noise}
