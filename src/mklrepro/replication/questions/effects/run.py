import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mklrepro.data.dataset import Dataset
from mklrepro.mkl.inspection import column_effect
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import Repeats
from mklrepro.replication.running.refit import refits


def run(job: ExperimentJob[Repeats]) -> Iterator[dict]:
    """The curves whose sum is the model, fitted on all rows at the median chosen C.

    Names are written as JSON lists, which no spreadsheet takes for a formula.
    """
    assert job.splits
    repeats = list(refits(job))
    tuned = sorted((e for r in repeats for e in r.estimators.values()), key=lambda e: e.C)
    data = Dataset.load(job.splits.data)
    X, y = data.X, data.y
    model = tuned[len(tuned) // 2].fit(X, y)
    for j in np.argsort(-model.feature_importances_, kind="stable"):
        importance, values = model.feature_importances_[j], X.iloc[:, j].dropna()
        if importance <= job.splits.procedure.selection_threshold:
            break
        if has_levels := values.dtype == "category":
            points = values.drop_duplicates().sort_values()
        else:
            low, high = values.quantile([0.01, 0.99]).fillna(0)
            points = pd.Series(np.linspace(low, high, 60))
        for output, effects in enumerate(column_effect(model, j, points).T):
            for point, effect in zip(points, effects, strict=True):
                yield {
                    "indicator": json.dumps([X.columns[j]]),
                    "importance": importance,
                    "output": output,
                    "value": None if has_levels else point,
                    "level": json.dumps([point]) if has_levels else None,
                    "effect": effect,
                }
