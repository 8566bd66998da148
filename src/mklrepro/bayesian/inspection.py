"""What the other packages may ask of BayesianMKL, beyond its public attributes."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from mklrepro.bayesian.curve import Additive, Curve
from mklrepro.bayesian.estimator import BayesianMKL
from mklrepro.bayesian.examinations import Examination, named_views
from mklrepro.bayesian.training import drop_order
from mklrepro.threads import one_thread

_EVERY_SIZE_UP_TO = 20


class PanelRisks(NamedTuple):
    """Probabilities for new rows: from the best so many examinations, and from all but one."""

    order: list[Examination]
    by_size: dict[int, np.ndarray]
    without: dict[str, np.ndarray]


def additive(model: BayesianMKL) -> Additive:
    return model._model


def errors(model: BayesianMKL) -> list[Curve]:
    """The posterior standard deviation of each curve of `additive`."""
    return model._errors


def examination_order(model: BayesianMKL) -> list[Examination]:
    return model._order


def panel_sizes(count: int, wanted: int | None = None) -> list[int]:
    """From none to all. Large panels come in steps."""
    steps = np.geomspace(_EVERY_SIZE_UP_TO, max(count, _EVERY_SIZE_UP_TO), 4).round().astype(int)
    return sorted({min(int(k), count) for k in (*range(_EVERY_SIZE_UP_TO), *steps, wanted or 0)})


@one_thread()
def panel_risks(
    model: BayesianMKL, X: pd.DataFrame, y: Any, weights: np.ndarray | None, new: pd.DataFrame
) -> PanelRisks:
    """Each panel is chosen and fitted on X alone, just as `max_indicators` would."""
    training, units = clone(model)._prepare(X, y, weights)
    order = drop_order(whole := training.fit(units), units)

    def risks(panel: list[Examination]) -> np.ndarray:
        fit = whole if len(panel) == len(units) else training.fit(panel)
        return training.model(fit).probabilities(new.iloc[:, list(fit.spans)])

    by_size = {k: risks(order[:k]) for k in panel_sizes(len(units), model.max_indicators)}
    without = {
        name: risks([u for u in units if u.name != name]) for name in named_views(model.views)
    }
    return PanelRisks(order, by_size, without)
