"""From paired differences to a verdict.

Nadeau and Bengio, Inference for the generalization error, Machine Learning 52, 2003.
Holm, A simple sequentially rejective multiple test procedure, Scand. J. Statist. 6, 1979.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

LEVEL = 0.05
HOLDS, FAILS, INCONCLUSIVE = "holds", "does not hold", "inconclusive"


@dataclass
class Comparison:
    """A claim needs the mean of `values`, one per repeat, to lie above `limit` (or `below` it).

    `overlap` is test rows / training rows where the repeats split the same data, and 0 where
    they are independent. The unit "×" marks ratios, whose mean is geometric.
    """

    name: str
    values: Any
    unit: str
    limit: float = 0.0
    below: bool = False
    overlap: float = 0.0


def t_test(comparison: Comparison) -> dict[str, Any]:
    """The effect, its 95% interval, and the two-sided p-value of the corrected t-test."""
    values = np.asarray(comparison.values, float)
    there, back = (np.log, np.exp) if comparison.unit == "×" else (np.asarray, np.asarray)
    values = there(values[~np.isnan(values)])
    n = len(values)
    mean = values.mean() if n else np.nan
    lead = (mean - there(comparison.limit)) * (-1 if comparison.below else 1)
    reach, p, strength = np.nan, 1.0, 0.0
    if n > 2:  # Two counts agree too easily, and would then look certain.
        error = np.sqrt((1 / n + comparison.overlap) * values.var(ddof=1))
        strength = lead / max(error, 1e-9)
        reach, p = stats.t.ppf(1 - LEVEL / 2, n - 1) * error, 2 * stats.t.sf(abs(strength), n - 1)
    effect, low, high = back([mean, mean - reach, mean + reach])
    needs = f"{'<' if comparison.below else '>'} {comparison.limit:g}"
    row = {"comparison": comparison.name, "effect": effect, "low": low, "high": high}
    return row | {"unit": comparison.unit, "needs": needs, "repeats": n, "t": strength, "p": p}


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)


def judge(comparisons: Sequence[Comparison]) -> tuple[str, pd.DataFrame]:
    """A claim holds if every comparison significantly does, and fails if any one fails."""
    tests = pd.DataFrame(map(t_test, comparisons))
    tests["p_holm"] = holm(tests["p"].to_numpy())
    outcome = np.where(tests["t"] > 0, HOLDS, FAILS)
    tests["outcome"] = np.where(tests["p_holm"] < LEVEL, outcome, INCONCLUSIVE)
    found = set(tests["outcome"])
    return FAILS if FAILS in found else HOLDS if found == {HOLDS} else INCONCLUSIVE, tests
