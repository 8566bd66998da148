"""`fit` and `predict`."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from mklrepro.data.encoding import Column
from mklrepro.errors import InputError
from mklrepro.files import write_text
from mklrepro.mkl.inspection import WatchedMKLCV, held_out_decisions
from mklrepro.mkl.saved import SavedModel
from mklrepro.mkl.search import MKLCV
from mklrepro.protocol.methods import build, resolve_method
from mklrepro.protocol.search import search_options
from mklrepro.protocol.splits import Split
from mklrepro.reading.column import fold, name_key, tidy
from mklrepro.reading.labelled import read_labelled, require_class_sizes
from mklrepro.reading.table import RawTable
from mklrepro.replication.config import resolve
from mklrepro.report.formats import spreadsheet_csv


def fit(table: str, out: str, method: str, folds: int, seed: int, **reading: Any) -> None:
    _check_output(out, table)
    data, classes = read_labelled(table, **reading)
    require_class_sizes(data.y, classes, folds)
    config = resolve({"protocol": {"folds": folds}})
    protocol, split = config.protocol, Split(seed, "table", 1.0, 0)
    estimator = build(resolve_method(config, method), split.model_seed, tol=protocol.tol)
    search = WatchedMKLCV(estimator, protocol.Cs, **search_options(split, protocol))
    total = folds * len(protocol.Cs)
    with (
        tqdm(desc="Choosing C", total=total, unit="fit", leave=False, mininterval=1) as progress,
        warnings.catch_warnings(record=True) as caught,
    ):
        search.on_fits = progress.update
        search.fit(data.X, data.y)
    saved = SavedModel.calibrated(search, data.y, classes)
    saved.save(out)
    _print_scores(search, data.y, folds)
    for message in {str(warning.message).partition(". ")[0] for warning in caught}:
        print(f"Warning: {message}.")
    used = sorted(saved.expansion.used, key=lambda j: -search.feature_importances_[j])
    print(f"Indicators kept: {len(used)} of {data.X.shape[1]}, with their share of the weight")
    for j in used:
        print(f"  {search.feature_importances_[j]:.4f}  {data.X.columns[j]}")
    print(f"The model is in {out}.")


def predict(model: str, table: str, out: str, **reading: Any) -> None:
    _check_output(out, model, table)
    saved, raw = SavedModel.load(model), RawTable(table, **reading)
    columns, present = saved.expansion.columns, set(map(name_key, raw.columns))
    if absent := [repr(c.name) for c in columns if name_key(c.name) not in present]:
        raise InputError(f"{table} lacks columns that the model needs: {', '.join(absent)}.")
    X = pd.DataFrame(
        {j: _values(raw, c) for j, c in enumerate(columns)}, index=range(len(raw.cells))
    )
    probabilities = saved.probabilities(X).round(6)
    result = {"row": X.index + 1, "label": np.array(saved.classes)[probabilities.argmax(axis=1)]}
    for k in [1] if len(saved.classes) == 2 else range(len(saved.classes)):
        result[f"probability_{saved.classes[k]}"] = probabilities[:, k]
    inputs = {raw.find(column.name) for column in columns}
    for name in raw.columns:
        if name not in inputs and name not in result and raw.is_identifier(name):
            result[name] = raw.cells[name].map(tidy).to_numpy()
    write_text(out, spreadsheet_csv(pd.DataFrame(result)))
    print(f"Wrote {len(X)} predictions to {out}.")


def _check_output(out: str, *inputs: str) -> None:
    if Path(out).is_dir():
        raise InputError(f"--out {out} is a folder. Name a file.")
    if any(Path(out).resolve() == Path(path).resolve() for path in inputs):
        raise InputError(f"--out {out} would overwrite an input.")


def _print_scores(search: MKLCV, y: np.ndarray, folds: int) -> None:
    largest = np.bincount(y).max() / len(y)
    print(f"Accuracy in {folds}-fold cross-validation (the largest class has {largest:.3f})")
    for C, scores in zip(search.Cs_, search.cv_scores_, strict=True):
        if not np.isnan(scores).any():
            mark = " chosen" if C == search.C_ else ""
            print(f"  C = {C:<6g} {scores.mean():.3f} ± {scores.std():.3f}{mark}")
    if y.max() == 1:
        print(f"AUC at the chosen C: {roc_auc_score(y, held_out_decisions(search)[:, 0]):.3f}")
    print("These folds also chose C, so the best score is a little high. `compare` avoids that.")


def _values(raw: RawTable, column: Column) -> Any:
    name = raw.find(column.name)
    if gaps := len(raw.cells) - (cells := raw.columns[name]).counts[cells.known].sum():
        print(f"{name}: {gaps} of {len(raw.cells)} values are missing.")
    if column.kind == "number":
        return raw.numbers(name)
    known, found = {fold(category): category for category in column.categories}, cells.categories()
    if unseen := [category for category in found.categories if fold(category) not in known]:
        print(f"{name}: not seen in training, so like no known category: {', '.join(unseen[:6])}.")
    return found.rename_categories(lambda category: known.get(fold(category), category))
