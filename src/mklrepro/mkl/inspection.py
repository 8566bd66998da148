"""What the other packages may ask of an MKL estimator, beyond its public attributes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.data.encoding import learn_columns
from mklrepro.errors import InputError
from mklrepro.kernels.expansion import Expansion
from mklrepro.mkl.base import BaseMKL
from mklrepro.mkl.search import MKLCV


class WatchedMKLCV(MKLCV):
    """Tells `on_fits` how many more folds have been fitted."""

    on_fits: Callable[[int], Any]

    def _fit_fold(self, *arguments: Any) -> np.ndarray:  # type: ignore[override]
        self.on_fits(1)
        return super()._fit_fold(*arguments)


def held_out(search: MKLCV) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of the rows that a fold held out: the decision values at the chosen C, without the fold's
    intercept; the class numbers; and the sample weights."""
    if not hasattr(search, "_labels"):
        raise InputError("This MKLCV was fitted by an earlier release. Fit it again to save it.")
    rows = ~np.isnan(search._held_out[:, 0])
    return search._held_out[rows], search._labels[rows], search._weights[rows]


def predicts_one_class(model: BaseMKL) -> bool:
    return model._predicts_one_class


def kept_expansion(model: BaseMKL) -> Expansion:
    """The decision function, on the columns that it reads alone."""
    if model._precomputed:
        raise InputError("A model on precomputed kernels cannot be saved in this format.")
    whole, used = model._expansion, model._expansion.used
    terms = [
        replace(t, group=replace(t.group, positions=[used.index(j) for j in t.group.positions]))
        for t in whole.terms
    ]
    return Expansion([whole.columns[j] for j in used], terms, whole.intercept)


def is_sparse(estimator: BaseMKL) -> bool:
    """Whether the weights have the L1 norm, under which most of them are zero."""
    return estimator._norm == 1


def dense_megabytes(estimator: BaseMKL, X: Any) -> float:
    """What the estimator's kernels on X would take as whole matrices."""
    groups = estimator._groups(learn_columns(X))
    return 8e-6 * len(X) ** 2 * sum(len(group.kernels) for group in groups)


def column_effect(model: BaseMKL, position: int, values: pd.Series) -> np.ndarray:
    """What the kernels on this column alone add to the decision values (values × outputs)."""
    expansion = model._expansion
    encoded = expansion.columns[position].encode(values)[:, None]
    terms = [term for term in expansion.terms if term.group.positions == [position]]
    return sum((term(expansion.columns, encoded) for term in terms), np.zeros((len(values), 1)))
