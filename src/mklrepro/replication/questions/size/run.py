import warnings
from collections.abc import Iterator
from itertools import product

from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV

from mklrepro.replication.questions.size import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import PLAIN
from mklrepro.replication.running.tasks import NOISE, tasks

_SOFT_CS = [1e-3, 1e-2, 1e-1, 1]
_MAX_STEPS = 5_000_000


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Against the hard-margin SVM on separable rows, and the soft-margin one on noisy rows.

    The perceptron has no cache, which the post offers as a later remedy. The soft margin's C is
    cross-validated, untimed.
    """
    datasets = ["language", *(f"gaussian_{count}" for count in job.settings.dimensions)]
    for rows, noise in product(job.settings.sizes, (0, NOISE)):
        for task in tasks(job, *datasets, rows=rows, noise=noise):
            name = "svm" if noise else "hard_svm"
            svm = task.learner(name, max_iter=_MAX_STEPS)
            if noise:
                search = GridSearchCV(svm, {"C": _SOFT_CS}, cv=3, refit=False)
                svm.set_params(**search.fit(task.X[:750], task.y[:750]).best_params_)
            setting = {"rows": rows, "noise": noise}
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                row = task.run(name, svm, timings=1)
            yield row | setting | {"stopped": svm.fit_status_}
            yield task.run(PLAIN, timings=1, max_iter=10) | setting | {"stopped": 0}
