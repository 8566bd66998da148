from collections.abc import Iterator

import numpy as np

from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import Repeats
from mklrepro.replication.running.refit import refits


def run(job: ExperimentJob[Repeats]) -> Iterator[dict]:
    """Rank the indicators by their weight on the training rows, and refit on the first few."""
    for data, split, train, test, estimators in refits(job):
        ((name, model),) = estimators.items()
        X, y = data.X, data.y
        importances = model.fit(X.iloc[train], y[train]).feature_importances_
        ranking = np.argsort(-importances, kind="stable")
        for count in np.unique(np.geomspace(1, X.shape[1], 14).round().astype(int)):
            part = X.iloc[:, np.sort(ranking[:count])]
            accuracy = model.fit(part.iloc[train], y[train]).score(part.iloc[test], y[test])
            yield {"method": name, "repeat": split.repeat, "kept": count, "accuracy": accuracy}
