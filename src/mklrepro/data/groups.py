"""Rows that belong together, such as those of one patient or one site."""

import numpy as np


def shared_weights(y: np.ndarray, groups: np.ndarray | None) -> np.ndarray | None:
    """How much of an independent row each one is: 1 / (1 + (m − 1) ρ²), in a group of m.

    ρ is the correlation of two outcomes in one group. This is Moulton's design effect, if the
    indicators are as alike within a group as the outcomes. So the rows of a patient with one
    outcome count once in all, and those of a large site nearly in full.
    """
    if groups is None:
        return None
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if not (pairs := sizes @ (sizes - 1)):
        return None
    counts = np.bincount(groups * (y.max() + 1) + y)
    chance = ((np.bincount(y) / len(y)) ** 2).sum()
    correlation = max(0, (counts @ (counts - 1) / pairs - chance) / (1 - chance))
    return 1 / (1 + (sizes[groups] - 1) * correlation**2)
