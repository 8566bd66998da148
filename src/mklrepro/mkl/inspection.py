"""What the other packages may ask of an MKL estimator, beyond its public attributes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.data.encoding import learn_columns
from mklrepro.mkl.base import BaseMKL
from mklrepro.mkl.search import MKLCV


class WatchedMKLCV(MKLCV):
    """Tells `on_fits` how many more folds have been fitted."""

    on_fits: Callable[[int], Any]

    def _fit_fold(self, *arguments: Any) -> np.ndarray:  # type: ignore[override]
        self.on_fits(1)
        return super()._fit_fold(*arguments)


def held_out_decisions(search: MKLCV) -> np.ndarray:
    """Each row's decision values at the chosen C, from the fold that held it out."""
    return search._held_out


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
