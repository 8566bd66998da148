from collections.abc import Iterator

from sklearn.metrics.pairwise import linear_kernel

from mklrepro.replication.questions.budget import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.tasks import tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Budgets are shares of what the full model stores; η, shares of a typical ‖φ(x)‖.

    None of the three is averaged, since a budget leaves little to average over.
    """
    for task in tasks(job, "language", "digits"):
        yield (full := task.run("kernel_perceptron", timings=2, average=False)) | {"setting": 0}
        for share in job.settings.shares:
            limit = max(1, round(share * full["stored"]))
            row = task.run("budget_perceptron", timings=2, average=False, budget=limit)
            yield row | {"setting": share}
        typical = 1 + linear_kernel(task.X[:200]).diagonal().mean()
        for eta in job.settings.etas:
            row = task.run("projectron", timings=1, average=False, eta=eta * typical)
            yield row | {"setting": eta}
