"""The kernels of one column, as features: K = ΦΦᵀ. Each is centred, and has unit variance."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from mklrepro.bayesian.curve import Curve
from mklrepro.data.encoding import Column
from mklrepro.data.outliers import fences

# Kernels of one kind share a prior.
LINE, SMOOTH = 0, 1
_KNOTS = 64
_WAVES = np.arange(2, 11)
_MOST_LEVELS = 200


class Basis(NamedTuple):
    """The features of all kernels, side by side, and each kernel's kind and number of them."""

    features: Curve
    kinds: list[int]
    sizes: list[int]


def basis(column: Column, cells: pd.Series, weights: np.ndarray) -> Basis:
    if column.kind == "nominal":
        mass = np.bincount(column.encode(cells).astype(int), weights, len(column.categories) + 1)
        knots, kernels = np.zeros(0), [(LINE, _levels(mass))]
    else:
        knots, mass, kernels = _of_numbers(column.numbers(cells), weights)
    kinds, blocks = [], []
    for kind, block in kernels:
        if (variance := mass @ (block**2).sum(axis=1) / mass.sum()) > 1e-12:
            kinds.append(kind)
            blocks.append(block / np.sqrt(variance))
    features = Curve(column, knots, np.hstack([np.zeros((len(mass), 0)), *blocks]))
    return Basis(features, kinds, [block.shape[1] for block in blocks])


def _levels(mass: np.ndarray) -> np.ndarray:
    """One-hot. A level seen once says nothing of other rows, and is treated as unseen."""
    commonest = np.argsort(-mass, kind="stable")[:_MOST_LEVELS]
    kept = np.sort(commonest[mass[commonest] > max(1, mass.sum() * 1e-9)])
    block = np.zeros((len(mass), len(kept)))
    block[kept] = np.eye(len(kept)) - mass[kept] / mass[kept].sum()
    return block


def _of_numbers(
    numbers: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[tuple[int, np.ndarray]]]:
    """The knots, the weight of the rows at each and of the gaps, and the kernels.

    The line is the mean of the clipped z-score and the normal score. The smooth kernel is
    cos(πjr) / j^1.25, of the rank r in [0, 1]. A gap has an indicator of its own.
    """
    known = ~np.isnan(numbers)
    if not known.any():
        return np.zeros(0), np.array([weights.sum()]), []
    knots, index = np.unique(numbers[known], return_inverse=True)
    mass = np.bincount(index, weights[known])
    low, high = fences(knots, mass)
    reached = mass.cumsum() / mass.sum()
    rank = reached - mass / mass.sum() / 2
    if len(knots) > _KNOTS:
        steps = np.searchsorted(reached, np.linspace(0, 1, _KNOTS) - 1e-9)
        chosen = np.unique([*steps, 1, len(knots) - 2, len(knots) - 1])
        knots, rank, mass = knots[chosen], rank[chosen], _gathered(knots, mass, knots[chosen])
    z = _standard(knots.clip(low, high), mass).clip(-3, 3)
    line = (z + _standard(ndtri(rank), mass))[:, None]
    waves = _WAVES[: max(0, len(knots) - 2)]
    smooth = np.cos(np.pi * rank[:, None] * waves) / waves**1.25
    kernels = [
        (kind, np.pad(block - np.average(block, 0, mass), [(0, 1), (0, 0)]))
        for kind, block in [(LINE, line), (SMOOTH, smooth)]
        if block.size
    ]
    mass = np.append(mass, weights[~known].sum())
    if mass[-1] > 1:
        is_gap = np.arange(len(mass)) == len(knots)
        kernels.append((LINE, (is_gap - mass[-1] / mass.sum())[:, None]))
    return knots, mass, kernels


def _gathered(values: np.ndarray, mass: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Each value's weight, shared between the knots on its two sides."""
    place = np.interp(values, knots, np.arange(len(knots)))
    below, size = place.astype(int), len(knots) + 1
    above = mass * (place - below)
    return (np.bincount(below, mass - above, size) + np.bincount(below + 1, above, size))[:-1]


def _standard(values: np.ndarray, mass: np.ndarray) -> np.ndarray:
    centred = (values - np.average(values, weights=mass)) * (np.ptp(values) > 0)
    return centred / (np.sqrt(np.average(centred**2, weights=mass)) or 1)
