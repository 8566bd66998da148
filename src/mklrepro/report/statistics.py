"""One paired comparison: what a claim needs of it, and what its repeats show.

Nadeau and Bengio, Inference for the generalization error, Machine Learning 52, 2003.
Holm, A simple sequentially rejective multiple test procedure, Scand. J. Statist. 6, 1979.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from mklrepro.report.ranks import FEWEST, SignedRanks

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
    With `ranked` there is one value per data set, and signed ranks take the place of the mean.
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
    ranked: bool = False

    @property
    def fewest(self) -> int:
        """The values that a test needs. Two counts agree too easily, and would look certain."""
        return FEWEST if self.ranked else 3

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
        return self.repeats >= self.comparison.fewest and bool(np.isnan(self.low))

    @property
    def is_ahead(self) -> bool:
        """By the mean alone."""
        comparison = self.comparison
        return (
            self.effect < comparison.needs if comparison.below else self.effect > comparison.needs
        )

    @property
    def lead(self) -> float:
        """How far the effect lies on the claim's side, in the margins of its unit."""
        comparison, side = self.comparison, -1 if self.comparison.below else 1
        if comparison.unit == RATIO:
            return side * np.log(self.effect / comparison.needs) / np.log(MARGINS[RATIO])
        return side * (self.effect - comparison.needs) / MARGINS.get(comparison.unit, 1)

    def p(self, t: float) -> float:
        """Twice the tail beyond t, so that p < 0.05 is where the 95% interval excludes it."""
        return min(1.0, 2 * stats.t.sf(t, self.repeats - 1)) if self.repeats > 2 else 1.0


def estimate(comparison: Comparison) -> Estimate:
    there, back = (np.log, np.exp) if comparison.unit == RATIO else (np.asarray, np.asarray)
    values = np.asarray(comparison.values, float)
    values, side = there(values[~np.isnan(values)]), -1 if comparison.below else 1
    needs, margin = float(there(comparison.needs)), float(there(comparison.margin))
    n, centre = len(values), values.mean() if len(values) else np.nan
    if n < comparison.fewest:
        found = _Found(centre, np.nan, np.nan, 0.0, 0.0)
    elif np.ptp(values) <= 1e-12 * np.abs(values).max():
        t = np.inf if side * (centre - needs) > 0 else -np.inf
        found = _Found(centre, np.nan, np.nan, t, -t)
    elif comparison.ranked:
        found = _by_ranks(values, needs, margin, side)
    else:
        found = _by_mean(values, needs, margin, side, comparison.overlap)
    may_be_better, may_be_worse = (comparison.at_least, comparison.at_most)[::side]
    t_lead = min(found.t_lead, 0.0) if may_be_worse else found.t_lead
    t_short = min(found.t_short, 0.0) if may_be_better else found.t_short
    effect, low, high = map(float, back(found[:3]))
    wins = int((side * (values - needs) > 0).sum())
    return Estimate(comparison, effect, low, high, n, wins, t_lead, t_short)


class _Found(NamedTuple):
    centre: float
    low: float
    high: float
    t_lead: float
    t_short: float


def _by_mean(values: np.ndarray, needs: float, margin: float, side: int, overlap: float) -> _Found:
    n, mean = len(values), values.mean()
    error = np.sqrt((1 / n + overlap) * values.var(ddof=1))
    reach = stats.t.ppf(1 - LEVEL / 2, n - 1) * error
    lead, short = side * (mean - needs), side * (margin - mean)
    return _Found(mean, mean - reach, mean + reach, lead / error, short / error)


def _by_ranks(values: np.ndarray, needs: float, margin: float, side: int) -> _Found:
    """Each p-value is given as the t that has it."""
    ranks = SignedRanks(values)
    tails = [ranks.p_beyond(needs, side), ranks.p_beyond(margin, -side)]
    return _Found(ranks.centre, *ranks.interval(LEVEL), *stats.t.isf(tails, len(values) - 1))


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)
