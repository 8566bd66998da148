"""From an entry of `method_settings`, the one registry of methods, to an estimator."""

import inspect
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn.base import RegressorMixin, clone
from sklearn.metrics import get_scorer_names
from sklearn.utils._param_validation import InvalidParameterError

import mklrepro
from mklrepro.errors import InputError, nearest
from mklrepro.kernels.views import View
from mklrepro.mkl.base import BaseMKL
from mklrepro.mkl.inspection import is_sparse
from mklrepro.mkl.scoring import needs_probabilities
from mklrepro.protocol.config import Config
from mklrepro.protocol.jobs import Method
from mklrepro.protocol.settings import require_known


def estimator_class(path: str) -> type:
    """One of ours by its name, or any other by its dotted path, from the working folder too."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    module_name, _, name = path.rpartition(".")
    module = import_module(module_name) if module_name else mklrepro
    if not isinstance(kind := getattr(module, name, None), type):
        classes = [other for other in dir(module) if other[0].isupper()]
        raise ImportError(f"{module.__name__} has no class {name!r}. {nearest(name, classes)}")
    return kind


def resolve_method(config: Config, name: str) -> Method:
    """The method, or an `InputError` that names what is wrong with its entry."""
    settings, key = config.method_settings[name], f"Config key method_settings.{name}"
    try:
        kind = estimator_class(settings.estimator)
    except Exception as error:  # Importing runs the user's own code.
        raise InputError(f"{key}.estimator: {_sentence(error)}") from None
    has_interface = all(hasattr(kind, part) for part in ("fit", "predict", "get_params"))
    if not has_interface or issubclass(kind, RegressorMixin):
        raise InputError(f"{key}.estimator: {settings.estimator} is not a classifier.")
    is_mkl, params = issubclass(kind, BaseMKL), settings.params
    if is_mkl:
        if set(settings.search) - {"C"}:
            raise InputError(f"{key}.search: MKL takes C alone.")
        views = [{"each": True, "rbf": config.kernels.widths}]
        params = _taken_by(kind, kernel_scale=config.kernels.scale, kernels=views) | params
    method = Method(name, settings.estimator, params, settings.search, settings.draw, is_mkl, False)
    estimator = _checked(method, key)
    if scoring := settings.scoring:
        require_known(f"method_settings.{name}.scoring", [scoring], get_scorer_names())
        if needs_probabilities(scoring) and not hasattr(estimator, "predict_proba"):
            raise InputError(f"{key}.scoring: {settings.estimator} gives no probabilities.")
    return method._replace(is_sparse_mkl=is_mkl and is_sparse(estimator), scoring=scoring)


def build(method: Method, seed_of_draw: Callable[[int], int], **defaults: Any) -> Any:
    """The estimator, unfitted. It gets those `defaults` that it takes and its entry leaves out."""
    kind = estimator_class(method.estimator)
    params = _taken_by(kind, **defaults) | method.params
    if method.is_mkl and isinstance(params.get("kernels"), list):
        params["kernels"] = [View(**view) for view in params["kernels"]]
    estimator = kind(**params)
    if "random_state" in estimator.get_params() and "random_state" not in params:
        estimator.set_params(random_state=seed_of_draw(method.draw))
    return estimator


def _taken_by(kind: type, **arguments: Any) -> dict[str, Any]:
    taken = inspect.signature(kind).parameters
    return {name: value for name, value in arguments.items() if name in taken}


def _checked(method: Method, key: str) -> Any:
    taken = inspect.signature(estimator_class(method.estimator)).parameters
    takes_any = any(argument.kind is argument.VAR_KEYWORD for argument in taken.values())
    for part, names in [("params", method.params), ("search", method.search)]:
        for name in names:
            if not takes_any and name.partition("__")[0] not in taken:
                problem = f"{method.estimator} takes no {name!r}. {nearest(name, taken)}"
                raise InputError(f"{key}.{part}: {problem}")
    part = "params"
    try:
        estimator = build(method, lambda draw: draw)
        first = {name: values[0] for name, values in method.search.items()}
        if not first:
            _try_arguments(estimator)
        for name, values in method.search.items():
            for value in values:
                _try_arguments(clone(estimator).set_params(**first | {name: value}))
    except (TypeError, ValueError) as error:
        if any(f"'{name}'" in str(error) for name in method.search):
            part = "search"
        raise InputError(f"{key}.{part}: {_sentence(error)}") from None
    return estimator


def _try_arguments(estimator: Any) -> None:
    """A scikit-learn estimator checks its arguments before it looks at the data."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            estimator.fit(None, None)
        except Exception as error:
            if isinstance(error, InvalidParameterError):
                raise


def _sentence(error: Exception) -> str:
    text = " ".join(str(error).split())
    return text if text.endswith((".", "?")) else f"{text}."
