import json
from collections.abc import Iterator

from mklrepro.bayesian.inspection import additive, errors
from mklrepro.data.groups import shared_weights
from mklrepro.replication.questions.curves import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.points import curve_points, point_columns
from mklrepro.replication.running.refit import refits


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """The model on all rows. Its indicators come in the order of the panels."""
    data, *_, estimators = next(refits(job))
    (model,) = estimators.values()
    model.fit(data.X, data.y, shared_weights(data.y, data.groups))
    for j in map(list(data.X).index, model.indicator_path_):
        points = curve_points(data.X.iloc[:, j])
        effects, spreads = additive(model).curves[j](points), errors(model)[j](points)
        for output in range(effects.shape[1]):
            for k in range(len(points)):
                yield {
                    "indicator": json.dumps([data.X.columns[j]]),
                    "importance": model.feature_importances_[j],
                    "output": output,
                    **point_columns(points, k),
                    "log_odds": effects[k, output],
                    "sd": spreads[k, output],
                }
