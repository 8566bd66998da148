"""Which examinations are worth having? The selection is redone inside each fold."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from mklrepro.bayesian.estimator import BayesianMKL
from mklrepro.bayesian.inspection import panel_risks
from mklrepro.data.dataset import Dataset
from mklrepro.data.encoding import UnseenCategoryWarning
from mklrepro.data.groups import shared_weights
from mklrepro.risk.metrics import auc, losses


class Score(NamedTuple):
    """`excess` is the log-loss above that of all examinations, and `error` its standard error."""

    auc: float
    log_loss: float
    excess: float
    error: float
    auc_error: float
    accuracy: float

    @property
    def is_as_good(self) -> bool:
        return self.excess <= self.error


class Panels(NamedTuple):
    by_size: dict[int, Score]
    without: dict[str, Score]

    @property
    def smallest_as_good(self) -> int:
        return next(size for size, score in self.by_size.items() if size and score.is_as_good)

    @property
    def has_signal(self) -> bool:
        return not self.by_size[0].is_as_good


def cross_validate(model: BayesianMKL, data: Dataset, folds: Iterable[Any]) -> Panels:
    tests, found = [], []
    with warnings.catch_warnings(action="ignore", category=UnseenCategoryWarning):
        for train, test in folds:
            part = data.take(train)
            weights = shared_weights(part.y, part.groups)
            found.append(panel_risks(model, part.X, part.y, weights, data.X.iloc[test]))
            tests.append(test)
    held_out = data.take(np.concatenate(tests))
    fold = np.repeat(range(len(tests)), list(map(len, tests)))
    by_size = {k: np.vstack([risks.by_size[k] for risks in found]) for k in found[0].by_size}
    without = {v: np.vstack([risks.without[v] for risks in found]) for v in found[0].without}
    whole = by_size[max(by_size)]
    return Panels(
        {size: score(held_out, risks, whole, fold) for size, risks in by_size.items()},
        {view: score(held_out, risks, whole, fold) for view, risks in without.items()},
    )


def score(data: Dataset, risks: np.ndarray, rival: np.ndarray, fold: np.ndarray) -> Score:
    """In the errors, the rows of a group count as less than independent ones."""
    own = losses(data.y, risks)
    excess = own - losses(data.y, rival)
    weights = shared_weights(data.y, data.groups)
    weights = np.ones(len(own)) if weights is None else weights
    centred = excess - excess.mean()
    error = np.sqrt((centred**2 / weights).sum()) / len(own)
    area, accuracy = auc(data.y, risks, fold), np.mean(risks.argmax(axis=1) == data.y)
    counts = np.bincount(data.y, weights)
    auc_error = _auc_error(area, counts.min(), counts.sum() - counts.min())
    return Score(area, own.mean(), excess.mean(), float(error), auc_error, float(accuracy))


def _auc_error(area: float, cases: float, others: float) -> float:
    """Hanley and McNeil's approximation."""
    spread = (cases - 1) * (area / (2 - area) - area**2)
    spread += (others - 1) * (2 * area**2 / (1 + area) - area**2)
    return float(np.sqrt((area * (1 - area) + max(spread, 0)) / (cases * others)))
