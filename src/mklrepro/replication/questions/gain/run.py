from collections.abc import Iterator

from sklearn.model_selection import GridSearchCV

from mklrepro.replication.questions.gain import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import KERNEL
from mklrepro.replication.running.tasks import EPOCHS, tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Linear against kernel, both averaged, with the epochs and γ cross-validated."""
    grids = {"averaged_perceptron": {}, KERNEL: {"gamma": ["auto", 1.0]}}
    for task in tasks(job, "language", "digits", "lymph_nodes"):
        for method, grid in grids.items():
            search = GridSearchCV(task.learner(method), {"max_iter": [1, EPOCHS], **grid}, cv=3)
            yield task.run(method, search)
