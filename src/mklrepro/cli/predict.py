"""`predict`: a label and a risk for each row, and where that row came from."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.cli.outputs import check_table_file, write_table
from mklrepro.data.encoding import UnseenCategoryWarning
from mklrepro.reading.new_rows import model_inputs
from mklrepro.reading.spelling import name_key
from mklrepro.reading.table import RawTable
from mklrepro.risk.model import RiskModel
from mklrepro.risk.saved import load_model


def predict(model: str, table: str, out: str, explain: bool, **reading: Any) -> None:
    check_table_file(out, model, table)
    saved, raw = load_model(model), RawTable(table, **reading)
    X, _ = model_inputs(raw, saved.function.columns, saved.units)
    warnings.simplefilter("ignore", UnseenCategoryWarning)  # They have just been listed.
    probabilities = saved.function.probabilities(X).round(6)
    result = {"row": X.index + 1, "label": saved.classes_[probabilities.argmax(axis=1)]}
    for k in [1] if len(saved.classes) == 2 else range(len(saved.classes)):
        result[f"probability_{saved.classes[k]}"] = probabilities[:, k]
    explained = {raw.place: raw.lines} | (_explained(saved, X) if explain else {})
    for name in _identifiers(raw, saved):
        result[f"input_{name}" if name in result | explained else name] = raw.cells(name)
    write_table(out, pd.DataFrame(result | explained))
    print(f"Wrote {len(X)} predictions to {out}.")


def _identifiers(raw: RawTable, model: RiskModel) -> list[str]:
    """A few rows show no pattern, so there a column also counts if it tells them all apart."""
    inputs, known = set(map(name_key, model.inputs)), set(map(name_key, model.identifiers))
    found, is_short = raw.identifiers(), len(raw.lines) < 10
    return [
        name
        for j, (name, column) in enumerate(raw.columns.items())
        if name_key(name) not in inputs
        and not column.is_empty
        and (
            name in found
            or name_key(name) in known
            or (is_short and raw.cells(name).is_unique and (j == 0 or not column.looks_numeric))
        )
    ]


def _explained(model: RiskModel, X: pd.DataFrame) -> dict[str, Any]:
    contributions, found = model.function.contributions(X), {}
    for k, intercept in enumerate(model.intercept_):
        of = f"_{model.classes[k]}" if len(model.classes) > 2 else ""
        found[f"log_odds{of}"] = contributions[:, :, k].sum(axis=1) + intercept
        found[f"intercept{of}"] = np.full(len(X), intercept)
        for j, name in enumerate(model.indicators_):
            found[f"contribution{of}_{name}"] = contributions[:, j, k]
    return found
