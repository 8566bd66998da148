"""Check what is passed to an estimator that takes a table."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import check_array, check_consistent_length, compute_sample_weight
from sklearn.utils.validation import _check_sample_weight, validate_data

from mklrepro.data.labels import class_numbers
from mklrepro.errors import InputError


class WeightedLabels(NamedTuple):
    """Of the `rows` that have weight. `row_weights` include the class weights."""

    classes: np.ndarray
    labels: np.ndarray
    sample_weights: np.ndarray
    row_weights: np.ndarray
    rows: np.ndarray


def as_table(estimator: Any, X: Any, reset: bool) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        X = np.array(X, dtype=object) if isinstance(X, list) else X
        X = check_array(X, dtype=None, ensure_all_finite=False, estimator=estimator)
    elif X.empty:
        raise InputError(f"X is empty: its shape is {X.shape}.")
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    return pd.DataFrame(X)


def weighted_labels(estimator: Any, X: Any, y: Any, sample_weight: Any) -> WeightedLabels:
    classes, labels = class_numbers(y, estimator)
    check_consistent_length(X, labels)
    given = _check_sample_weight(sample_weight, labels, dtype=float, ensure_non_negative=True)
    weights = given * compute_sample_weight(estimator.class_weight, classes[labels])
    rows = np.flatnonzero(weights)
    if len(absent := np.setdiff1d(classes, classes[labels[rows]])):
        raise InputError(f"Every row of class {absent.tolist()[0]!r} has zero weight.")
    return WeightedLabels(classes, labels[rows], given[rows], weights[rows], rows)
