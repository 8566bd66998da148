from collections.abc import Iterator
from itertools import islice, product

from mklrepro.replication.questions.cache import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.tasks import FOR_THE_FIGURE, tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Separable rows, so that training can converge before its last epoch."""
    for duplicates, epochs in product(job.settings.duplicates, job.settings.epochs):
        repeats = None if duplicates == max(job.settings.duplicates) else FOR_THE_FIGURE
        for task in islice(tasks(job, "language", noise=0, duplicates=duplicates), repeats):
            for method in job.methods:
                model = task.learner(method, max_iter=epochs)
                row = task.run(method, model, timings=2) | {"hit_rate": model.cache_hit_rate_}
                yield row | {"duplicates": duplicates, "epochs": epochs}
