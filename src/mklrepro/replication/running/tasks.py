"""What the perceptron experiments share: their data, their learners, and one scored fit."""

import time
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from mklrepro.data.encoding import as_numbers
from mklrepro.data.language import make_language
from mklrepro.data.lymph_nodes import make_lymph_nodes
from mklrepro.protocol.jobs import Method
from mklrepro.protocol.methods import build
from mklrepro.protocol.splits import seed_for
from mklrepro.replication.running.job import ExperimentJob

NOISE = 0.05
EPOCHS = 3
# Where the main study searches, these experiments hold still: three epochs of (x·z + 1)².
_HELD = {"max_iter": EPOCHS, "kernel": "poly", "degree": 2, "gamma": 1.0, "coef0": 1.0}


class Task(NamedTuple):
    """One draw of synthetic data, or one split of the digits."""

    dataset: str
    repeat: int
    seed: int
    methods: dict[str, Method]
    X: Any
    X_test: Any
    y: np.ndarray
    y_test: np.ndarray

    def learner(self, method: str, **params: Any) -> Any:
        model = build(self.methods[method], lambda _: self.seed)
        held = {name: value for name, value in _HELD.items() if name in model.get_params()}
        return model.set_params(**held | params)

    def run(self, method: str, model: Any = None, timings: int = 0, **params: Any) -> dict:
        """Fit and score. With `timings`, also the least CPU time of that many runs."""
        model = self.learner(method, **params) if model is None else model
        row = {"dataset": self.dataset, "repeat": self.repeat, "method": method}
        if timings:
            model.fit(self.X[:40], np.arange(40) % 2)  # Loads the compiled loops.
            row["seconds"] = _seconds(lambda: model.fit(self.X, self.y), timings)
            row["predict_seconds"] = _seconds(lambda: model.predict(self.X_test), timings)
        else:
            model.fit(self.X, self.y)
        if hasattr(model, "dual_coef_"):
            row["stored"] = model.dual_coef_.shape[1]
            row["megabytes"] = _megabytes(model.support_vectors_) + _megabytes(model.dual_coef_)
        if hasattr(model, "n_mistakes_"):
            row |= {"mistakes": model.n_mistakes_, "epochs_run": model.n_iter_}
        return row | {"accuracy": model.score(self.X_test, self.y_test)}


def tasks(
    job: ExperimentJob[Any], *datasets: str, rows: int = 0, **language: Any
) -> Iterator[Task]:
    """`rows` train, or 70% of the digits if that is fewer. Test rows number 3/7 of them."""
    rows = rows or job.settings.rows
    for dataset, repeat in product(datasets, range(job.settings.repeats)):
        seed, total = seed_for(job.seed, job.name, dataset, repeat), round(rows / 0.7)
        if dataset == "digits":
            X, y = load_digits(return_X_y=True)
            X, total = X / 16, min(total, len(y))
        elif dataset == "language":
            X, y = make_language(total, **{"noise": NOISE, **language}, random_state=seed)
        else:
            X, y = make_lymph_nodes(total, seed)
        n = min(rows, round(0.7 * total))
        parts = train_test_split(X, y, train_size=n, test_size=total - n, random_state=seed)
        if dataset == "lymph_nodes":
            parts[:2] = as_numbers(*parts[:2])
        yield Task(dataset, repeat, seed, job.methods, *parts)


def _seconds(work: Callable[[], Any], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)


def _megabytes(array: Any) -> float:
    return (
        array.data.nbytes + array.indices.nbytes if sparse.issparse(array) else array.nbytes
    ) / 1e6
