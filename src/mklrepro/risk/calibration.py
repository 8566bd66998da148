"""From the decision values of a hinge-loss model to probabilities."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from mklrepro.data.encoding import Column
from mklrepro.errors import InputError
from mklrepro.kernels.expansion import Expansion
from mklrepro.mkl.inspection import held_out, kept_expansion, predicts_one_class
from mklrepro.mkl.search import MKLCV


@dataclass
class Calibrated:
    """The class probabilities are softmax(decision values @ slopes + offsets).

    Numbers are held at their training range, since past it a kernel falls to zero.
    """

    expansion: Expansion
    slopes: np.ndarray
    offsets: np.ndarray

    @property
    def columns(self) -> list[Column]:
        return self.expansion.columns

    @property
    def intercept(self) -> np.ndarray:
        return _as_log_odds(self.expansion.intercept @ self.slopes + self.offsets)

    def contributions(self, X: pd.DataFrame) -> np.ndarray:
        """Rows × columns × outputs. A view's columns share its term equally."""
        encoded = np.zeros(X.shape)
        for j, column in enumerate(self.columns):
            encoded[:, j] = column.encode(X.iloc[:, j])
            if column.kind == "number":
                encoded[:, j] = encoded[:, j].clip(column.low, column.high)
        found = np.zeros((*X.shape, len(self.slopes)))
        for term in self.expansion.terms:
            own = term.group.positions
            found[:, own] += term(self.columns, encoded[:, own])[:, None] / len(own)
        return _as_log_odds(found @ self.slopes)

    def probabilities(self, X: pd.DataFrame) -> np.ndarray:
        logits = self.contributions(X).sum(axis=1) + self.intercept
        return softmax(np.pad(logits, [(0, 0), (int(logits.shape[1] == 1), 0)]), axis=1)

    def of_decisions(self, decisions: np.ndarray) -> np.ndarray:
        return softmax(decisions @ self.slopes + self.offsets, axis=1)


def calibrated(search: MKLCV) -> Calibrated:
    """Platt's method, on decision values from held-out folds, with no negative slope.

    Intercepts are left out on both sides: at a small C each fold has an arbitrary one.
    """
    if predicts_one_class(search.best_estimator_) and search.estimator.class_weight is None:
        raise InputError(
            "This model gives every training row the same class, so its decision values may be"
            " rounding error. Fit it with class_weight='balanced', or use BayesianMKL."
        )
    expansion = kept_expansion(search.best_estimator_)
    decisions, labels, weights = held_out(search)
    slopes, offsets = _platt(decisions, labels, weights, len(search.classes_))
    return Calibrated(replace(expansion, intercept=0 * expansion.intercept), slopes, offsets)


def _platt(
    decisions: np.ndarray, labels: np.ndarray, weights: np.ndarray, classes: int
) -> tuple[np.ndarray, np.ndarray]:
    # At a variance of 10, a unit penalty on the slopes is light and does not depend on C.
    scale = (decisions.std(axis=0) + 1e-6) / np.sqrt(10)
    outputs, truth = len(scale), np.eye(classes)[labels]
    # Each output speaks for its own class. Of two classes, the first has logit 0.
    z, own = decisions / scale, np.eye(classes)[-outputs:]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, offsets = values.reshape(2, outputs)
        logs = log_softmax((z * slopes + offsets) @ own, axis=1)
        residuals = weights[:, None] * (np.exp(logs) - truth) @ own.T
        gradient = np.append((residuals * z).sum(axis=0) + slopes, residuals.sum(axis=0))
        return slopes @ slopes / 2 - weights @ (truth * logs).sum(axis=1), gradient

    bounds = [(0, None)] * outputs + [(None, None)] * outputs
    slopes, offsets = minimize(loss, np.zeros(2 * outputs), jac=True, bounds=bounds).x.reshape(
        2, -1
    )
    return (slopes / scale)[:, None] * own, offsets @ own


def _as_log_odds(logits: np.ndarray) -> np.ndarray:
    return np.diff(logits) if logits.shape[-1] == 2 else logits
