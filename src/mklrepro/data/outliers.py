"""Keep one wild value from setting a column's scale."""

import numpy as np
import pandas as pd


def fences(values: np.ndarray, weights: np.ndarray | None = None) -> tuple[float, float]:
    """Beyond the middle 90% of the values by that span again. With no such span, none."""
    low, high = np.quantile(values, [0.05, 0.95], weights=weights, method="inverted_cdf")
    return (2 * low - high, 2 * high - low) if high > low else (-np.inf, np.inf)


def within_fences(X: pd.DataFrame) -> pd.DataFrame:
    """Each number past its column's fences becomes the farthest one inside them."""
    held = X.copy()
    for name, column in X.select_dtypes("number").items():
        if len(known := column.dropna()):
            inside = known[known.between(*fences(known.to_numpy()))]
            held[name] = column.clip(inside.min(), inside.max())
    return held
