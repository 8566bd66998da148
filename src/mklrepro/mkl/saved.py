"""A model on disk: versioned JSON, which runs no code when it loads. See docs/own-data.md."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from mklrepro.data.encoding import Column
from mklrepro.errors import InputError
from mklrepro.files import read_json, write_json
from mklrepro.kernels.expansion import Expansion, Term
from mklrepro.kernels.functions import RBF, Kernel, RandomNodes
from mklrepro.kernels.views import Group
from mklrepro.mkl.search import MKLCV

_FORMAT, _VERSION = "mklrepro model", 1


@dataclass
class SavedModel:
    """The class probabilities are softmax(decision values @ slopes + offsets)."""

    classes: list[str]
    expansion: Expansion
    slopes: np.ndarray
    offsets: np.ndarray

    @classmethod
    def calibrated(cls, search: MKLCV, y: np.ndarray, classes: list[str]) -> "SavedModel":
        """Platt's method: a logistic regression on decision values from held-out folds."""
        # At a variance of 10, the default penalty is light and does not depend on C.
        scale = (search._held_out.std(axis=0) + 1e-6) / np.sqrt(10)
        logistic = LogisticRegression(max_iter=1000).fit(search._held_out / scale, y)
        first_class = (int(len(logistic.coef_) == 1), 0)  # Of two classes, the first has logit 0.
        slopes = np.pad((logistic.coef_ / scale).T, [(0, 0), first_class])
        offsets = np.pad(logistic.intercept_, first_class)
        return cls(classes, search.best_estimator_._expansion, slopes, offsets)

    def probabilities(self, X: pd.DataFrame) -> np.ndarray:
        return softmax(self.expansion(X) @ self.slopes + self.offsets, axis=1)

    def save(self, path: str | Path) -> None:
        """Columns that the model does not read are not stored."""
        used = self.expansion.used
        terms = [
            replace(t, group=replace(t.group, positions=[used.index(j) for j in t.group.positions]))
            for t in self.expansion.terms
        ]
        expansion = Expansion(
            [self.expansion.columns[j] for j in used], terms, self.expansion.intercept
        )
        content = asdict(replace(self, expansion=expansion))
        write_json(path, {"format": _FORMAT, "version": _VERSION, **content})

    @classmethod
    def load(cls, path: str | Path) -> "SavedModel":
        try:
            stored = read_json(path)
            if stored["format"] != _FORMAT:
                raise KeyError("format")
            if (version := stored["version"]) == _VERSION:
                return cls._of(stored)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(
                f"{path} is not a model from `mklrepro fit`, or it is damaged."
            ) from None
        raise InputError(f"{path} has format version {version}. Upgrade mklrepro to read it.")

    @classmethod
    def _of(cls, stored: dict[str, Any]) -> "SavedModel":
        parts = stored["expansion"]
        columns = [Column(**column) for column in parts["columns"]]
        expansion = Expansion(columns, list(map(_term, parts["terms"])), _array(parts["intercept"]))
        model = cls(
            stored["classes"], expansion, _array(stored["slopes"]), _array(stored["offsets"])
        )
        # A trial row shows now whether the parts fit together.
        trial = model.probabilities(pd.DataFrame(np.full((1, len(columns)), np.nan)))
        if trial.shape != (1, len(model.classes)) or not np.isfinite(trial).all():
            raise ValueError
        return model


def _array(values: Any) -> np.ndarray:
    return np.array(values, dtype=float)


def _kernel(stored: dict[str, Any]) -> Kernel:
    if "sigma" in stored:
        return RBF(float(stored["sigma"]))
    return RandomNodes(_array(stored["centres"]), _array(stored["impacts"]))


def _term(stored: dict[str, Any]) -> Term:
    group = Group(**stored["group"] | {"kernels": list(map(_kernel, stored["group"]["kernels"]))})
    landmarks, coefficients = (
        list(map(_array, stored[key])) for key in ("landmarks", "coefficients")
    )
    return Term(group, landmarks, coefficients, _array(stored["offset"]))
