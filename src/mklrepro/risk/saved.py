"""A model on disk: versioned JSON, which runs no code when it loads. See docs/risks.md."""

import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mklrepro.bayesian.curve import Additive, Curve
from mklrepro.data.encoding import Column
from mklrepro.errors import InputError
from mklrepro.files import read_json, write_json
from mklrepro.kernels.expansion import Expansion, Term
from mklrepro.kernels.functions import RBF, Kernel, Polynomial, RandomNodes
from mklrepro.kernels.views import Group
from mklrepro.risk.calibration import Calibrated
from mklrepro.risk.model import RiskModel

_FORMAT, _VERSION = "mklrepro model", 2


def save_model(model: Any, path: str | Path) -> None:
    """Write a model in the format of `mklrepro fit`, for `load_model` and `mklrepro predict`.

    Parameters
    ----------
    model : BayesianMKL, MKLCV or a loaded model
        Fitted on a table. An `MKLCV` is calibrated on the rows that its folds held out.
    path : str or Path
        The JSON file. It holds only the columns that the model reads.
    """
    content = asdict(RiskModel.of(model))
    write_json(path, {"format": _FORMAT, "version": _VERSION, **content})


def load_model(path: str | Path) -> RiskModel:
    """Read a file written by `save_model` or `mklrepro fit`, of any release.

    Returns
    -------
    model
        It has `predict`, `predict_proba`, `contributions`, `classes_`, `intercept_` and
        `indicators_`, the columns that it needs. It finds those by name in a DataFrame.
    """
    try:
        stored = read_json(path)
        if stored["format"] != _FORMAT:
            raise KeyError("format")
        if (version := stored["version"]) in (1, _VERSION):
            return _tried(_model(_from_version_1(stored) if version == 1 else stored))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a model from `mklrepro fit`, or it is damaged.") from None
    raise InputError(f"{path} has format version {version}. Upgrade mklrepro to read it.")


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    names = [column["name"] for column in stored["expansion"]["columns"]]
    return stored | {"function": stored, "inputs": names, "identifiers": [], "units": {}}


def _model(stored: dict[str, Any]) -> RiskModel:
    parts = stored["function"]
    function = _additive(parts) if "curves" in parts else _calibrated(parts)
    of_the_file = list(stored["identifiers"]), dict(stored["units"])
    return RiskModel(stored["classes"], function, stored["inputs"], *of_the_file)


def _tried(model: RiskModel) -> RiskModel:
    """A trial row shows now whether the parts fit together."""
    with warnings.catch_warnings(action="ignore"):
        trial = model.predict_proba(np.full((1, len(model.inputs)), np.nan))
    if trial.shape != (1, len(model.classes)) or not np.isfinite(trial).all():
        raise ValueError
    return model


def _array(values: Any) -> np.ndarray:
    if not np.isfinite(array := np.array(values, dtype=float)).all():
        raise ValueError
    return array


def _additive(stored: dict[str, Any]) -> Additive:
    return Additive(list(map(_curve, stored["curves"])), _array(stored["intercept"]))


def _curve(stored: dict[str, Any]) -> Curve:
    curve = Curve(Column(**stored["column"]), _array(stored["knots"]), _array(stored["values"]))
    points = curve.column.categories if curve.column.kind == "nominal" else curve.knots
    if len(curve.values) != len(points) + 1 or (np.diff(curve.knots) <= 0).any():
        raise ValueError
    return curve


def _calibrated(stored: dict[str, Any]) -> Calibrated:
    parts = stored["expansion"]
    columns = [Column(**column) for column in parts["columns"]]
    expansion = Expansion(columns, list(map(_term, parts["terms"])), _array(parts["intercept"]))
    return Calibrated(expansion, _array(stored["slopes"]), _array(stored["offsets"]))


def _kernel(stored: dict[str, Any]) -> Kernel:
    if "sigma" in stored:
        return RBF(float(stored["sigma"]))
    if "degree" in stored:
        return Polynomial(int(stored["degree"]))
    return RandomNodes(_array(stored["centres"]), _array(stored["impacts"]))


def _term(stored: dict[str, Any]) -> Term:
    group = Group(**stored["group"] | {"kernels": list(map(_kernel, stored["group"]["kernels"]))})
    landmarks, coefficients = (
        list(map(_array, stored[key])) for key in ("landmarks", "coefficients")
    )
    return Term(group, landmarks, coefficients, _array(stored["offset"]))
