import json
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from mklrepro.data.dataset import Dataset
from mklrepro.mkl.inspection import column_effect
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import Repeats
from mklrepro.replication.running.points import curve_points, point_columns
from mklrepro.replication.running.refit import refits


def run(job: ExperimentJob[Repeats]) -> Iterator[dict]:
    """The curves whose sum is the model, fitted on all rows at the median chosen C.

    `log_odds` is the effect times the slope of a logistic regression on the decision values.
    """
    assert job.splits
    repeats = list(refits(job))
    tuned = sorted((e for r in repeats for e in r.estimators.values()), key=lambda e: e.C)
    data = Dataset.load(job.splits.data)
    X, y = data.X, data.y
    model = tuned[len(tuned) // 2].fit(X, y)
    decisions = model.decision_function(X).reshape(len(y), -1)
    slopes = [
        LogisticRegression().fit(values[:, None], y == label).coef_.item()
        for values, label in zip(decisions.T, model.classes_[-decisions.shape[1] :], strict=True)
    ]
    for j in np.argsort(-model.feature_importances_, kind="stable"):
        if (
            importance := model.feature_importances_[j]
        ) <= job.splits.procedure.selection_threshold:
            break
        points = curve_points(X.iloc[:, j])
        for output, effects in enumerate(column_effect(model, j, points).T):
            for k, effect in enumerate(effects):
                yield {
                    "indicator": json.dumps([X.columns[j]]),
                    "importance": importance,
                    "output": output,
                    **point_columns(points, k),
                    "effect": effect,
                    "log_odds": slopes[output] * effect,
                }
