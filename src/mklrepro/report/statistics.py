"""One paired comparison: what a claim needs of it, and what its repeats show.

Nadeau and Bengio, Inference for the generalization error, Machine Learning 52, 2003.
Holm, A simple sequentially rejective multiple test procedure, Scand. J. Statist. 6, 1979.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

LEVEL = 0.05
RATIO = "×"
# The least effect that matters, by unit.
MARGINS = {"points": 1.0, "kernels": 1.0, "indicators": 1.0, RATIO: 1.2}


class Wording(NamedTuple):
    """The words before and after an effect's size. `opposite` follows a negative difference."""

    before: str
    after: str
    opposite: str = ""


@dataclass
class Comparison:
    """A claim needs the mean of `values`, one per repeat, to show a lead: to lie above zero, or
    above one for ratios, whose mean is geometric. The margin is then that of the `unit`.

    A claim that names a size itself sets `limit`, which the mean must pass (or stay `below`).
    `overlap` is test rows / training rows for test scores from splits of the same data.
    `at_least` and `at_most` say that some of the values are bounds, from fits that were stopped.
    """

    name: str
    values: Any
    unit: str
    limit: float | None = None
    below: bool = False
    overlap: float = 0.0
    at_least: bool = False
    at_most: bool = False
    wording: Wording | None = None

    @property
    def needs(self) -> float:
        return float(self.unit == RATIO) if self.limit is None else self.limit

    @property
    def margin(self) -> float:
        return MARGINS.get(self.unit, 0.0) if self.limit is None else self.limit


@dataclass
class Estimate:
    """The effect with its 95% interval, and the repeats that lie on the claim's side.

    `t_lead` is the distance past what the claim needs, and `t_short` that short of the margin,
    both in standard errors. A quantity that does not vary has no interval, and infinite distances.
    """

    comparison: Comparison
    effect: float
    low: float
    high: float
    repeats: int
    wins: int
    t_lead: float
    t_short: float

    @property
    def is_calculation(self) -> bool:
        return self.repeats > 2 and bool(np.isnan(self.low))

    @property
    def is_ahead(self) -> bool:
        """By the mean alone."""
        comparison = self.comparison
        return (
            self.effect < comparison.needs if comparison.below else self.effect > comparison.needs
        )

    def p(self, t: float) -> float:
        """Twice the tail beyond t, so that p < 0.05 is where the 95% interval excludes it."""
        return min(1.0, 2 * stats.t.sf(t, self.repeats - 1)) if self.repeats > 2 else 1.0


def estimate(comparison: Comparison) -> Estimate:
    there, back = (np.log, np.exp) if comparison.unit == RATIO else (np.asarray, np.asarray)
    values = np.asarray(comparison.values, float)
    values, side = there(values[~np.isnan(values)]), -1 if comparison.below else 1
    n, mean = len(values), values.mean() if len(values) else np.nan
    leads = side * (values - there(comparison.needs))
    lead, short = side * (mean - there(comparison.needs)), side * (there(comparison.margin) - mean)
    reach, t_lead, t_short = np.nan, 0.0, 0.0
    if n > 2 and np.ptp(values) <= 1e-12 * np.abs(values).max():
        t_lead, t_short = (np.inf, -np.inf) if lead > 0 else (-np.inf, np.inf)
    elif n > 2:  # Two counts agree too easily, and would then look certain.
        error = np.sqrt((1 / n + comparison.overlap) * values.var(ddof=1))
        reach, t_lead, t_short = (
            stats.t.ppf(1 - LEVEL / 2, n - 1) * error,
            lead / error,
            short / error,
        )
    may_be_better, may_be_worse = (comparison.at_least, comparison.at_most)[::side]
    t_lead = min(t_lead, 0.0) if may_be_worse else t_lead
    t_short = min(t_short, 0.0) if may_be_better else t_short
    effect, low, high = map(float, back([mean, mean - reach, mean + reach]))
    return Estimate(comparison, effect, low, high, n, int((leads > 0).sum()), t_lead, t_short)


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)
