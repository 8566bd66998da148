"""What `load_model` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from mklrepro.bayesian.curve import Additive
from mklrepro.bayesian.estimator import BayesianMKL
from mklrepro.bayesian.inspection import additive
from mklrepro.errors import InputError
from mklrepro.mkl.search import MKLCV
from mklrepro.risk.calibration import Calibrated, calibrated


@dataclass
class RiskModel:
    """`inputs` names all columns of the training table, and `identifiers` those of its file.

    `units` are those that stood on a column's cells there.
    """

    classes: list[Any]
    function: Additive | Calibrated
    inputs: list[str]
    identifiers: list[str] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Any) -> "RiskModel":
        if isinstance(model, RiskModel):
            return model
        if not isinstance(model, BayesianMKL | MKLCV):
            raise InputError(
                f"A {type(model).__name__} cannot be saved as a model of risk. Pass a BayesianMKL,"
                " or an MKLCV, whose folds calibrate it."
            )
        check_is_fitted(model)
        function = additive(model) if isinstance(model, BayesianMKL) else calibrated(model)
        names = getattr(model, "feature_names_in_", range(model.n_features_in_))
        return cls(model.classes_.tolist(), function, list(map(str, names)))

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.classes)

    @property
    def indicators_(self) -> list[str]:
        """The columns that it needs."""
        return [column.name for column in self.function.columns]

    @property
    def intercept_(self) -> np.ndarray:
        return self.function.intercept

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, in the order of `classes_`."""
        return self.function.probabilities(self._needed(X))

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def contributions(self, X: Any) -> np.ndarray:
        """What each of `indicators_` adds to the log-odds (× classes, if more than two)."""
        found = self.function.contributions(self._needed(X))
        return found[:, :, 0] if len(self.classes) == 2 else found

    def _needed(self, X: Any) -> pd.DataFrame:
        """A DataFrame's columns are found by name, and an array's by their place in training."""
        table = pd.DataFrame(X).rename(columns=str)
        if not isinstance(X, pd.DataFrame) or self.inputs == _numbered(len(self.inputs)):
            if table.shape[1] != len(self.inputs):
                raise InputError(f"X has {table.shape[1]} columns, and not {len(self.inputs)}.")
            table.columns = self.inputs
        if absent := [repr(name) for name in self.indicators_ if name not in table]:
            raise InputError(f"X lacks columns that the model needs: {', '.join(absent)}.")
        return table[self.indicators_]


def _numbered(count: int) -> Sequence[str]:
    return list(map(str, range(count)))
