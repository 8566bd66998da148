"""Does the workflow's search for C choose as well as the plain one?"""

import time
import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import GridSearchCV

from mklrepro import MKLCV, LpNormMKL, RandomKernelMKL, SimpleMKL, make_lymph_nodes
from mklrepro.mkl.base import ConstantModelWarning
from mklrepro.replication.config import resolve

_REPEATS, _ROWS = 10, 300


def measure() -> Iterator[dict]:
    """Ten synthetic draws of 300 training and 5,000 test rows; the plain search is GridSearchCV."""
    # The grid's smallest values of C give constant models, and GridSearchCV fits them all.
    warnings.simplefilter("ignore", ConstantModelWarning)
    protocol = resolve({}).protocol
    for model in (RandomKernelMKL(random_state=0), SimpleMKL(), LpNormMKL()):
        found = []
        for repeat in range(_REPEATS):
            X, y = make_lymph_nodes(_ROWS + 5000, repeat)
            for search in (
                GridSearchCV(model, {"C": protocol.Cs}, cv=protocol.folds),
                MKLCV(model, protocol.Cs, cv=protocol.folds, patience=protocol.patience),
            ):
                start = time.process_time()
                best = search.fit(X[:_ROWS], y[:_ROWS]).best_estimator_
                found.append(
                    (best.C, time.process_time() - start, best.score(X[_ROWS:], y[_ROWS:]))
                )
        (plain_C, plain_time, plain), (C, seconds, ours) = (np.array(found[k::2]).T for k in (0, 1))
        yield {
            "method": type(model).__name__,
            "same C": f"{(plain_C == C).sum()} of {_REPEATS}",
            "plain accuracy %": 100 * plain.mean(),
            "change (points)": 100 * (ours - plain).mean(),
            "its standard error": 100 * (ours - plain).std(ddof=1) / _REPEATS**0.5,
            "speed-up": plain_time.sum() / seconds.sum(),
        }
