from collections.abc import Iterator
from itertools import product

import numpy as np
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel
from sklearn.preprocessing import KernelCenterer

from mklrepro.replication.questions.sweep import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import KERNEL
from mklrepro.replication.running.tasks import tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """No intercept, so that a = 0 has no lower-order terms at all."""
    for task in tasks(job, "language", "digits"):
        sample = task.X[:300]
        linear = KernelCenterer().fit_transform(linear_kernel(sample))
        for coef0, degree in product(job.settings.coef0s, job.settings.degrees):
            setting = {"coef0": coef0, "degree": degree}
            K = KernelCenterer().fit_transform(polynomial_kernel(sample, gamma=1, **setting))
            model = task.learner(KERNEL, fit_intercept=False, **setting)
            row = task.run(KERNEL, model) | setting
            row["alignment"] = (K * linear).sum() / np.linalg.norm(K) / np.linalg.norm(linear)
            row["training_accuracy"] = model.score(task.X, task.y)
            yield row
