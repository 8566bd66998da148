"""How good predicted probabilities are. With several classes, scores are means over them.

The calibration slope and intercept are 1 and 0 for risks that are right.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from mklrepro.mkl.scoring import ordered_pairs

_LEAST = 1e-12
# A prior with a standard deviation of 10 keeps a slope finite where the classes are separated.
_PRECISION = 0.01


def losses(y: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Each row's log-loss."""
    return -np.log(probabilities[np.arange(len(y)), y].clip(_LEAST))


def each_class(y: np.ndarray, probabilities: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each class that has rows and others, with its rows. Of two, the positive one alone."""
    for k in range(int(probabilities.shape[1] == 2), probabilities.shape[1]):
        if (is_it := y == k).any() and not is_it.all():
            yield k, is_it


def auc(y: np.ndarray, probabilities: np.ndarray, folds: np.ndarray | None = None) -> float:
    """With `folds`, only rows that one model scored are ranked against each other."""
    found = []
    for k, is_it in each_class(y, probabilities):
        parts = [] if folds is None else [folds == fold for fold in np.unique(folds)]
        won, pairs = sum((_pairs(is_it[p], probabilities[p, k]) for p in parts), np.zeros(2))
        if not pairs:
            won, pairs = _pairs(is_it, probabilities[:, k])
        found.append(won / pairs)
    return float(np.mean(found)) if found else np.nan


def metrics(y: np.ndarray, probabilities: np.ndarray, threshold: float = 0.5) -> dict[str, float]:
    """`threshold` is the risk above which the second of two classes is predicted."""
    predicted = probabilities.argmax(axis=1)
    if probabilities.shape[1] == 2:
        predicted = probabilities[:, 1] > threshold
    names = ["brier", "calibration_slope", "calibration_intercept", "sensitivity", "specificity"]
    found = [
        (
            np.mean((probabilities[:, k] - is_it) ** 2),
            *_calibration(is_it, probabilities[:, k]),
            np.mean(predicted[is_it] == k),
            np.mean(predicted[~is_it] != k),
        )
        for k, is_it in each_class(y, probabilities)
    ]
    means = np.mean(found, axis=0) if found else np.full(len(names), np.nan)
    brier, *rest = zip(names, means, strict=True)
    loss = losses(y, probabilities).mean()
    return dict([("auc", auc(y, probabilities)), brier, ("log_loss", loss), *rest])


def with_intervals(
    y: np.ndarray, probabilities: np.ndarray, groups: np.ndarray | None, threshold: float, seed: int
) -> pd.DataFrame:
    """The metrics, with 95% percentile intervals from resampling the rows, or their groups.

    A score that is the same in every sample, as with one case, gets none.
    """
    rng, draws = np.random.default_rng(seed), []
    groups = np.arange(len(y)) if groups is None else groups
    for _ in range(resamples(len(y))):
        times = np.bincount(rng.integers(size := groups.max() + 1, size=size), minlength=size)
        rows = np.repeat(np.arange(len(y)), times[groups])
        draws.append(metrics(y[rows], probabilities[rows], threshold))
    ends = pd.DataFrame(draws).quantile([0.025, 0.975]).to_numpy()
    low, high = np.where(ends[0] < ends[1], ends, np.nan)
    found = metrics(y, probabilities, threshold)
    return pd.DataFrame({"metric": [*found], "value": [*found.values()], "low": low, "high": high})


def resamples(rows: int) -> int:
    return 1000 if rows <= 20_000 else 200


def _pairs(is_it: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Of the pairs of a positive and a negative row: those in the right order, and all."""
    return np.array([ordered_pairs(scores, is_it), is_it.sum() * (~is_it).sum()])


def _calibration(is_it: np.ndarray, risk: np.ndarray) -> tuple[float, float]:
    """The slope of the outcome on the log-odds, and the intercept when that slope is held at 1."""
    log_odds = logit(risk.clip(_LEAST, 1 - _LEAST))
    inputs = np.column_stack([np.ones(len(risk)), log_odds - log_odds.mean()])
    slope = 1 + _correction(is_it, log_odds, inputs)[1] if np.ptp(log_odds) > 1e-9 else np.nan
    return slope, _correction(is_it, log_odds, inputs[:, :1])[0]


def _correction(is_it: np.ndarray, offset: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Logistic regression with an offset, by Newton steps that are halved until they gain."""

    def loss(b: np.ndarray) -> float:
        f = offset + inputs @ b
        return (np.logaddexp(0, f) - is_it * f).sum() + _PRECISION * b @ b / 2

    least = loss(b := np.zeros(inputs.shape[1]))
    for _ in range(100):
        p = expit(offset + inputs @ b)
        curvature = inputs.T * (p * (1 - p)) @ inputs + _PRECISION * np.eye(len(b))
        step = np.linalg.solve(curvature, inputs.T @ (is_it - p) - _PRECISION * b)
        if np.abs(step).max() < 1e-4:
            return b + step
        while (reached := loss(b + step)) > least:
            step /= 2
        b, least = b + step, reached
    return b
