"""Choose a method's settings by cross-validation on the training rows."""

from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from mklrepro.mkl.search import MKLCV
from mklrepro.protocol.config import Procedure
from mklrepro.protocol.cross_validation import mean_scores
from mklrepro.protocol.jobs import Method
from mklrepro.protocol.splits import Split


def grid_of(method: Method, procedure: Procedure) -> dict[str, list[Any]]:
    if not method.is_mkl or method.search:
        return method.search
    return {"C": [method.params["C"]] if "C" in method.params else procedure.Cs}


def search_options(split: Split, procedure: Procedure) -> dict[str, Any]:
    """The arguments of `MKLCV` that the protocol sets."""
    options = procedure.model_dump(include={"search_tol", "patience", "ties"})
    # MKLCV's own default is accuracy too, and it heeds the estimator's class weights.
    scoring = None if procedure.scoring == "accuracy" else procedure.scoring
    return options | {"cv": split.folds(procedure), "scoring": scoring}


def fit_best(
    estimator: Any,
    method: Method,
    grid: dict[str, list[Any]],
    X: Any,
    y: np.ndarray,
    split: Split,
    procedure: Procedure,
) -> Any:
    """The estimator fitted at the grid point with the best cross-validated score."""
    candidates = list(ParameterGrid(grid))
    if len(candidates) == 1:
        return estimator.set_params(**candidates[0]).fit(X, y)
    if method.is_mkl:
        search = MKLCV(estimator, grid["C"], **search_options(split, procedure))
        return search.fit(X, y).best_estimator_
    folds = list(split.folds(procedure).split(X, y))
    means = mean_scores(estimator, candidates, X, y, folds, procedure).round(12)
    best = np.flatnonzero(means == np.nanmax(means))[0 if procedure.ties == "smallest" else -1]
    return estimator.set_params(**candidates[best]).fit(X, y)
