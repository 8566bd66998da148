import warnings
from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils import gen_batches
from sklearn.utils.extmath import safe_sparse_dot

from mklrepro.replication.questions.size import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import PLAIN
from mklrepro.replication.running.tasks import FOR_THE_FIGURE, NOISE, tasks

_SOFT_CS = [1e-3, 1e-2, 1e-1, 1]
_MAX_STEPS = 5_000_000
_BATCH_ROWS = 1024


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Against the hard-margin SVM on separable rows, and the soft-margin one on noisy rows.

    The perceptron has no cache, which the post offers as a later remedy. The soft margin's C is
    cross-validated, untimed.
    """
    datasets = ["language", *(f"gaussian_{count}" for count in job.settings.dimensions)]
    for rows, noise, dataset in product(job.settings.sizes, (0, NOISE), datasets):
        repeats = None if rows == max(job.settings.sizes) else FOR_THE_FIGURE
        for task in islice(tasks(job, dataset, rows=rows, noise=noise), repeats):
            name = "svm" if noise else "hard_svm"
            svm = task.learner(name, max_iter=_MAX_STEPS)
            if noise:
                search = GridSearchCV(svm, {"C": _SOFT_CS}, cv=3, refit=False)
                svm.set_params(**search.fit(task.X[:750], task.y[:750]).best_params_)
            for method, model in {name: svm, PLAIN: task.learner(PLAIN, max_iter=10)}.items():
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    row = task.run(method, model, timings=1, predict=partial(_predict, model))
                stopped = getattr(model, "fit_status_", 0)
                yield row | {"rows": rows, "noise": noise, "stopped": stopped}


def _predict(model: Any, X: Any) -> np.ndarray:
    """One routine for both, so that its time depends on the model and not on whose code it is."""
    stored, coefficients, sums = model.support_vectors_.T, model.dual_coef_.T, []
    for batch in gen_batches(X.shape[0], _BATCH_ROWS):
        products = safe_sparse_dot(X[batch], stored, dense_output=True)
        sums.append((model.gamma * products + model.coef0) ** model.degree @ coefficients)
    intercept = (
        model.intercept_ if isinstance(model, SVC) else model.fit_intercept * coefficients.sum()
    )
    return (np.vstack(sums)[:, 0] + intercept > 0).astype(int)
