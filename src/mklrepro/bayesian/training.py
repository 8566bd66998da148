"""The training rows as features, on which any panel of examinations can be fitted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from mklrepro.bayesian.basis import basis
from mklrepro.bayesian.curve import Additive, Curve
from mklrepro.bayesian.examinations import Examination
from mklrepro.bayesian.posterior import Design, Posterior, fit_posterior
from mklrepro.data.encoding import learn_columns
from mklrepro.memory import require_memory

# From this many examinations on, several are dropped in one step.
_ONE_AT_A_TIME = 30


class Fit(NamedTuple):
    """One posterior per output. `spans` has the features of each column in it, by position."""

    design: Design
    posteriors: list[Posterior]
    spans: dict[int, np.ndarray]

    def features_of(self, examinations: Sequence[Examination]) -> np.ndarray:
        return np.concatenate([self.spans[j] for e in examinations for j in e.positions])


class Training:
    """`outputs` are the labels as 0 or 1 (outputs × rows). `counts` weigh the rows in the kernels'
    statistics, and `weights`, which include the class weights, in the loss."""

    def __init__(
        self, X: pd.DataFrame, outputs: np.ndarray, counts: np.ndarray, weights: np.ndarray
    ) -> None:
        self.X, self.outputs, self.weights = X, outputs, weights
        self.bases = [basis(c, X.iloc[:, j], counts) for j, c in enumerate(learn_columns(X))]

    def fit(self, panel: Sequence[Examination]) -> Fit:
        positions = sorted(j for examination in panel for j in examination.positions)
        bases = [self.bases[j] for j in positions]
        sizes = [size for found in bases for size in found.sizes]
        rows, width = len(self.X), 1 + sum(sizes)
        needed = 8 * (rows * width + (4 + len(self.outputs)) * min(rows, width) * width)
        require_memory(needed, "The features", "Use fewer rows or columns.")
        features, spans, start = np.ones((rows, width), order="F"), {}, 1
        for j, found in zip(positions, bases, strict=True):
            end = start + sum(found.sizes)
            features[:, start:end] = found.features(self.X.iloc[:, j])
            spans[j], start = np.arange(start, end), end
        kinds = np.array([kind for found in bases for kind in found.kinds], int)
        design = Design(features, np.repeat(np.arange(len(sizes)), sizes), kinds)
        return Fit(design, [fit_posterior(design, y, self.weights) for y in self.outputs], spans)

    def model(self, fit: Fit) -> Additive:
        w = np.column_stack([posterior.w for posterior in fit.posteriors])
        return Additive([self.bases[j].features.times(w[at]) for j, at in fit.spans.items()], w[0])

    def errors(self, fit: Fit) -> list[Curve]:
        """The posterior standard deviation of each of the model's curves."""
        errors: dict[int, list[np.ndarray]] = {j: [] for j in fit.spans}
        for posterior in fit.posteriors:
            _, covariance = posterior.given(np.arange(len(posterior.w)))
            for j, span in fit.spans.items():
                scaled = self.bases[j].features.values * posterior.scales[span]
                errors[j].append(np.abs((scaled @ covariance.block(span) * scaled).sum(axis=1)))
        return [replace(self.bases[j].features, values=np.sqrt(v).T) for j, v in errors.items()]


def drop_order(fit: Fit, examinations: Sequence[Examination]) -> list[Examination]:
    """The last to be dropped comes first.

    Each step drops the least wᵀΣ⁻¹w per cost, and conditions the posterior on its being zero
    (after Piironen, Paasiniemi and Vehtari, Electron. J. Statist. 14, 2020).
    """
    left, dropped = list(examinations), []
    while len(left) > 1:
        losses = _losses(fit, left)
        costs = np.array([examination.cost for examination in left])
        worth = losses / np.maximum(costs, 1e-9 * (costs.max() or 1))
        count = 1 + max(0, len(left) - _ONE_AT_A_TIME) // 5
        least = np.argsort(-worth, kind="stable")[::-1][:count].tolist()
        dropped += [left[k] for k in least]
        left = [examination for k, examination in enumerate(left) if k not in least]
    return left + dropped[::-1]


def _losses(fit: Fit, left: list[Examination]) -> np.ndarray:
    ends = np.cumsum([1, *(len(fit.features_of([examination])) for examination in left)])
    losses = np.zeros(len(left))
    for posterior in fit.posteriors:
        mean, covariance = posterior.given(np.append(0, fit.features_of(left)))
        for k in range(len(left)):
            own = np.arange(ends[k], ends[k + 1])
            losses[k] += mean[own] @ np.linalg.solve(covariance.block(own), mean[own])
    return losses
