from collections.abc import Iterator
from itertools import product
from math import comb

from mklrepro.replication.questions.expansion import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import KERNEL
from mklrepro.replication.running.tasks import tasks


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """An expansion whose weights would pass `max_megabytes` gets its size and no time."""
    for words, degree in product(job.settings.vocabularies, (2, 3)):
        weights = 24e-6 * comb(words + degree, degree)
        # Memory that the machine has not used yet can cost ten times a whole fit. So the degree
        # behind the verdict gets the best of three.
        timings = 3 if degree == 2 else 1
        for task in tasks(job, "language", n_words=words):
            setting = {"words": words, "degree": degree}
            yield task.run(KERNEL, timings=timings, degree=degree) | setting
            row = {"dataset": task.dataset, "repeat": task.repeat, "method": "expanded_perceptron"}
            if weights <= job.settings.max_megabytes:
                row = task.run("expanded_perceptron", timings=timings, degree=degree)
            yield row | setting | {"megabytes": weights}
