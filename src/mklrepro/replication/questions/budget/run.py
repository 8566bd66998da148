from collections.abc import Iterator

from sklearn.utils.extmath import row_norms

from mklrepro.replication.questions.budget import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import PLAIN
from mklrepro.replication.running.tasks import Task, tasks

_HALVINGS = 8


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Budgets are shares of what the full model stores; η, shares of a typical ‖φ(x)‖.

    The Projectron's setting 1 stands for the η that cuts as deep as the smallest budget. None of
    the three is averaged, since a budget leaves little to average over.
    """
    for task in tasks(job, "language", "digits"):
        yield (full := task.run(PLAIN, timings=1, average=False)) | {"setting": 0}
        limits = [max(1, round(share * full["stored"])) for share in job.settings.shares]
        for share, limit in zip(job.settings.shares, limits, strict=True):
            row = task.run("budget_perceptron", timings=1, average=False, budget=limit)
            yield row | {"setting": share}
        lengths = 1 + row_norms(task.X, squared=True)
        etas = {share: share * lengths[:200].mean() for share in job.settings.etas}
        etas[1] = _eta_for(task, min(limits), lengths.max() + 1)
        for setting, eta in etas.items():
            yield task.run("projectron", timings=1, average=False, eta=eta) | {"setting": setting}


def _eta_for(task: Task, limit: int, high: float) -> float:
    """About the least η that stores no more than `limit` samples. At `high` none is stored."""
    low = 0.0
    for _ in range(_HALVINGS):
        model = task.learner("projectron", eta=(middle := (low + high) / 2)).fit(task.X, task.y)
        low, high = (middle, high) if model.dual_coef_.shape[1] > limit else (low, middle)
    return high
