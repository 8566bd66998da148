"""The cross-validated score of each candidate setting, for any classifier but MKL.

It is `GridSearchCV`'s, by a shorter way for our perceptrons and for `SVC`. Those ways are
imported late, as they bring in numba.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import log_loss, make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from mklrepro.mkl.scoring import named_score, needs_probabilities
from mklrepro.protocol.config import Procedure

Candidates = list[dict[str, Any]]
# The shorter ways hold a whole kernel matrix.
_MOST_ROWS = 4000


def mean_scores(
    estimator: Any,
    candidates: Candidates,
    X: np.ndarray,
    y: np.ndarray,
    folds: list[Any],
    procedure: Procedure,
) -> np.ndarray:
    """As for MKL, the SVM's search climbs C only until its patience ends. The rest are NaN."""
    classes, labels = np.unique(y, return_inverse=True)
    models = [clone(estimator).set_params(**candidate) for candidate in candidates]
    means = np.full(len(models), np.nan)

    def mean_score(decisions: Sequence[np.ndarray]) -> float:
        truths = [labels[test] for _, test in folds]
        scores = [
            named_score(procedure.scoring, classes, found, truth, np.ones(len(truth)))
            for found, truth in zip(decisions, truths, strict=True)
        ]
        return round(float(np.mean(scores)), 12)

    complete = all(len(np.unique(labels[train])) == len(classes) for train, _ in folds)
    has_short_way = complete and len(y) <= _MOST_ROWS and not needs_probabilities(procedure.scoring)
    if has_short_way and type(estimator).__module__.startswith("mklrepro.perceptron."):
        from mklrepro.perceptron.search import staged_decisions

        for line in _lines(candidates, "max_iter"):
            epochs = [models[k].max_iter for k in line]
            by_fold = staged_decisions(models[line[0]], epochs, X, y, folds)
            means[line] = [mean_score(stage) for stage in zip(*by_fold, strict=True)]
        return means
    if has_short_way and type(estimator) is SVC and len(classes) == 2:
        from mklrepro.protocol.svm_path import can_follow, decisions_by_C

        if all(map(can_follow, models)):
            for line in _lines(candidates, "C"):
                Cs = [models[k].C for k in line]
                path = decisions_by_C(models[line[0]], Cs, X, labels == 1, folds)
                climbed = _patiently(map(mean_score, path), procedure.patience)
                means[line[: len(climbed)]] = climbed
            return means
    grid = [{key: [value] for key, value in candidate.items()} for candidate in candidates]
    scoring = procedure.scoring
    if scoring == "neg_log_loss":  # A fold of whole groups may lack a class.
        scoring = make_scorer(
            log_loss, response_method="predict_proba", greater_is_better=False, labels=classes
        )
    options = {"scoring": scoring, "refit": False, "error_score": "raise"}
    search = GridSearchCV(estimator, grid, cv=folds, **options).fit(X, y)
    return search.cv_results_["mean_test_score"]


def _lines(candidates: Candidates, key: str) -> Iterator[list[int]]:
    """The positions of the candidates that differ in `key` alone, as it rises."""
    rests = [candidate | {key: None} for candidate in candidates]
    for first in {rests.index(rest) for rest in rests}:
        line = [k for k, rest in enumerate(rests) if rest == rests[first]]
        yield sorted(line, key=lambda k: candidates[k].get(key, 0))


def _patiently(scores: Iterator[float], patience: int | None) -> list[float]:
    seen = []
    for score in scores:
        seen.append(score)
        if patience and max(seen[-patience:]) < max(seen):
            break
    return seen
