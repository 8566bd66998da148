"""Score the rows that a fold holds out, from their decision values where that is enough."""

import inspect
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer

from mklrepro.data.labels import choose_classes
from mklrepro.errors import InputError


class _Decided(ClassifierMixin, BaseEstimator):
    """A classifier whose input is its own decision values."""

    def __init__(self, classes: np.ndarray) -> None:
        self.classes = self.classes_ = classes

    def decision_function(self, decisions: np.ndarray) -> np.ndarray:
        return decisions[:, 0] if decisions.shape[1] == 1 else decisions

    def predict(self, decisions: np.ndarray) -> np.ndarray:
        return self.classes_[choose_classes(decisions)]


def needs_probabilities(name: str) -> bool:
    return getattr(get_scorer(name), "_response_method", None) == "predict_proba"


def require_no_probabilities(name: str) -> None:
    if needs_probabilities(name):
        raise InputError(f"The scorer {name!r} needs probabilities, which MKL does not give.")


def named_score(
    name: str, classes: np.ndarray, decisions: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> float:
    """`labels` are positions in `classes`.

    scikit-learn's checks take as long as a fold's fit, so the usual scores are computed here.
    """
    correct = choose_classes(decisions) == labels
    totals = np.bincount(labels, weights, len(classes))
    if name == "accuracy":
        return float(np.average(correct, weights=weights))
    if name == "balanced_accuracy" and totals.all():
        return float(np.mean(np.bincount(labels, weights * correct) / totals))
    if name == "roc_auc" and len(classes) == 2 and totals.all():
        return ordered_pairs(decisions[:, 0], labels == 1, weights) / float(totals.prod())
    with config_context(skip_parameter_validation=True):
        return weighted_score(
            get_scorer(name), _Decided(classes), decisions, classes[labels], weights
        )


def ordered_pairs(scores: np.ndarray, is_positive: np.ndarray, weights: Any = 1) -> float:
    """The pairs of a positive and a negative row that are in the right order. A tie is half."""
    _, ranks = np.unique(scores, return_inverse=True)
    negative, positive = (
        np.bincount(ranks, weights * side) for side in (~is_positive, is_positive)
    )
    return float(positive @ (negative.cumsum() - negative / 2))


def weighted_score(scorer: Any, model: Any, X: Any, y: np.ndarray, weights: np.ndarray) -> float:
    """As in `GridSearchCV`, a scorer gets the sample weights if it takes them."""
    arguments = inspect.signature(getattr(scorer, "_score_func", scorer)).parameters
    if "sample_weight" in arguments and (weights != 1).any():
        return scorer(model, X, y, sample_weight=weights)
    return scorer(model, X, y)
