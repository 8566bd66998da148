"""The linear perceptrons against scikit-learn's, and the kernel perceptron's memory."""

import time
from collections.abc import Iterator

import numpy as np
from sklearn import linear_model

from mklrepro import KernelPerceptron, Perceptron
from mklrepro.data.language import make_language
from mklrepro.protocol.probes import probe_fit

_SGD = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1}


def measure() -> Iterator[dict]:
    """CPU seconds for 5 epochs on synthetic rows, the least of 9 interleaved runs."""
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(100_000, 50))
    problems = {
        "dense, 50 columns": (dense, (dense[:, 0] + 0.3 * rng.normal(size=len(dense)) > 0) * 1),
        "sparse, 20,000 columns": make_language(100_000, 20_000, noise=0.05, random_state=0),
    }
    models = {
        "Perceptron": Perceptron(max_iter=5),
        "Perceptron, averaged": Perceptron(max_iter=5, average=True),
        "scikit-learn Perceptron": linear_model.Perceptron(max_iter=5, tol=None),
        "scikit-learn SGD, averaged": linear_model.SGDClassifier(
            max_iter=5, tol=None, average=True, **_SGD
        ),
    }
    for data, (X, y) in problems.items():
        times = {name: [] for name in models}
        for name, model in [*models.items()] * 9:
            start = time.thread_time()
            model.fit(X, y)
            times[name].append(time.thread_time() - start)
        for name, runs in times.items():
            row = {"data": data, "rows": len(y), "model": name, "seconds": min(runs)}
            yield row | {"× ours": min(runs) / min(times["Perceptron"])}
        seconds, megabytes, *_ = probe_fit(
            KernelPerceptron(max_iter=1), X[:50_000], y[:50_000], 600, 1e5
        )
        row = {"data": data, "rows": 50_000, "model": "KernelPerceptron, one run of 1 epoch"}
        yield row | {"seconds": seconds, "MB": megabytes}
