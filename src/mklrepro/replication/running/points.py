"""Where an indicator's effect is read off."""

import json
from typing import Any

import numpy as np
import pandas as pd


def curve_points(column: pd.Series) -> pd.Series:
    """Its levels, or steps across the middle 98% of its numbers."""
    if (values := column.dropna()).dtype == "category":
        return values.drop_duplicates().sort_values()
    low, high = values.quantile([0.01, 0.99]).fillna(0)
    return pd.Series(np.unique(np.linspace(low, high, 60)))


def point_columns(points: pd.Series, k: int) -> dict[str, Any]:
    """A level is written as a JSON list, which no spreadsheet takes for a formula."""
    if points.dtype == "category":
        return {"value": None, "level": json.dumps([points.iloc[k]])}
    return {"value": points.iloc[k], "level": None}
