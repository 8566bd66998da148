from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from mklrepro.errors import InputError
from mklrepro.mkl.bound import error_bound, fit_and_measure
from mklrepro.mkl.estimators import SimpleMKL
from mklrepro.replication.questions.bound import Settings
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.refit import refits

_ABOVE_TRAINING_ERROR = 0.05
_WITH_FEWER_WIDTHS = 10


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Each model's ρ gives the same training margin loss: just above the worst training error."""
    for data, split, train, test, estimators in refits(job):
        if data.y.max() > 1:
            raise InputError(
                "The bound needs two classes. Take it out of the config key experiments."
            )
        # Fewer widths only fill in the figure's curve.
        measured: list[tuple[dict[str, Any], Any]] = []
        widths = job.settings.widths if split.repeat < _WITH_FEWER_WIDTHS else []
        for name, all_widths, model in _with_fewer_widths(estimators, widths):
            rng = np.random.default_rng(split.seed_for("signs"))
            found = fit_and_measure(
                model, data.X.iloc[train], data.y[train], job.settings.draws, rng
            )
            row = {"repeat": split.repeat, "method": name, "all_widths": int(all_widths)}
            row |= {key: value for key, value in found._asdict().items() if key != "margins"}
            row["training_error"] = np.mean(found.margins <= 0)
            row["test_error"] = 1 - model.score(data.X.iloc[test], data.y[test])
            measured.append((row, found))
        worst = max(row["training_error"] for row, _ in measured if row["all_widths"])
        loss = min(1, worst + _ABOVE_TRAINING_ERROR)
        for row, found in measured:
            rho = max(np.quantile(found.margins, loss), 1e-12)
            total = error_bound(loss, found.closed_form, rho, len(train), job.settings.delta)
            yield row | {"rho": rho, "margin_loss": loss, "bound": total}


def _with_fewer_widths(
    estimators: dict[str, Any], counts: list[int]
) -> Iterator[tuple[str, bool, Any]]:
    """Every method as it is, and SimpleMKL also on evenly spread subsets of its widths."""
    for name, model in estimators.items():
        yield name, True, model
        if isinstance(model, SimpleMKL) and getattr(model, "kernels", None):
            view = model.kernels[0]
            for count in (count for count in counts if count < len(view.rbf)):
                widths = [part[len(part) // 2] for part in np.array_split(view.rbf, count)]
                yield name, False, clone(model).set_params(kernels=[replace(view, rbf=widths)])
