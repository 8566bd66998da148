from collections.abc import Iterator
from itertools import product

from sklearn.model_selection import GridSearchCV

from mklrepro.replication.questions.size import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import CACHED
from mklrepro.replication.running.tasks import NOISE, tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Against the hard-margin SVM on separable rows, and the soft-margin one on noisy rows.

    Both sides have a kernel cache of 200 MB. The soft margin's C is cross-validated, untimed.
    """
    for rows, noise in product(job.settings.sizes, (0, NOISE)):
        for task in tasks(job, "language", rows=rows, noise=noise):
            name = "svm" if noise else "hard_svm"
            svm = task.learner(name, max_iter=2_000_000)
            if noise:
                search = GridSearchCV(svm, {"C": [1e-3, 1e-2, 1e-1, 1]}, cv=3, refit=False)
                svm.set_params(**search.fit(task.X[:750], task.y[:750]).best_params_)
            setting = {"rows": rows, "noise": noise}
            yield task.run(name, svm, timings=1) | setting
            yield task.run(CACHED, timings=1, max_iter=10) | setting
