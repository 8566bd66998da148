"""Wilcoxon's signed-rank test, with the estimate and the interval that belong to it.

Demšar, Statistical comparisons of classifiers over multiple data sets, JMLR 7, 2006.
"""

import numpy as np

# With fewer values, no outcome is rare enough for a 95% interval.
FEWEST = 6


class SignedRanks:
    """The sum of the positive ranks equals the number of pairs of values with a positive mean.

    A pair that ties counts against the side that is tested.
    """

    def __init__(self, values: np.ndarray) -> None:
        first, second = np.triu_indices(len(values))
        self.means = np.sort(values[first] + values[second]) / 2
        chances = np.zeros(len(self.means) + 1)
        chances[0] = 1
        for rank in range(1, len(values) + 1):
            chances = (chances + np.roll(chances, rank)) / 2
        self.at_most = chances.cumsum()

    @property
    def centre(self) -> float:
        """Hodges and Lehmann's estimate."""
        return float(np.median(self.means))

    def interval(self, level: float) -> tuple[float, float]:
        left_out = int((self.at_most < level / 2).sum()) - 1
        return self.means[left_out], self.means[-1 - left_out]

    def p_beyond(self, value: float, side: int) -> float:
        """One-sided, for a centre above `value` (side 1) or below it (side −1)."""
        return min(1.0, self.at_most[(side * (self.means - value) <= 0).sum()])
