"""A user's table with its target column, checked and ready to learn from."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from mklrepro.data.dataset import Dataset
from mklrepro.errors import InputError, nearest
from mklrepro.reading.column import fold
from mklrepro.reading.table import RawTable

_MAX_CLASSES = 30


def read_labelled(
    path: str | Path,
    target: str,
    positive: Any = None,
    drop: Iterable[str] = (),
    nominal: Iterable[str] = (),
    **reading: Any,
) -> tuple[Dataset, list[str]]:
    """The data, and the names of the classes in the order of their numbers.

    Of two classes, the last is positive. With more, `positive` is set against all the others.
    """
    table = RawTable(path, **reading)
    target = table.find(target)
    if target in map(table.find, drop):
        raise InputError(f"{target!r} is the target, so it cannot be dropped.")
    if not table.columns[target].known:
        raise InputError(f"{path}: the target column {target!r} is empty.")
    X = table.typed(drop, [*nominal, target])
    labels = X.pop(target)
    if unlabelled := labels.index[labels.isna()].tolist():
        print(f"{len(unlabelled)} rows have no label and are left out, from line {unlabelled[0]}.")
    labels = labels.dropna()
    names, y = list(labels.cat.categories), labels.cat.codes.to_numpy(int)
    if len(names) < 2:
        raise InputError(f"{path}: {target!r} has one class, {names[0]!r}. It needs two or more.")
    if len(names) > _MAX_CLASSES:
        raise InputError(
            f"{path}: {target!r} has {len(names)} values; the limit is {_MAX_CLASSES}."
        )
    if X.columns.empty:
        raise InputError(f"{path} has no column to learn from, beside {target!r}.")
    if positive is not None:
        if fold(positive) not in (keys := [fold(name) for name in names]):
            raise InputError(f"{target!r} has no class {positive!r}. {nearest(positive, names)}")
        chosen = names.pop(number := keys.index(fold(positive)))
        names = [names[0] if len(names) == 1 else f"not {chosen}", chosen]
        y = (y == number).astype(int)
    counts = ", ".join(f"{name} ({n})" for name, n in zip(names, np.bincount(y), strict=True))
    which = f" The positive one is {names[1]}." if len(names) == 2 else ""
    print(f"Classes: {counts}.{which}")
    return Dataset(X.loc[labels.index].reset_index(drop=True), y), names


def require_class_sizes(y: np.ndarray, names: list[str], folds: int, share: float = 1) -> None:
    """Each class must reach every fold, within the `share` of the rows that trains."""
    needed = int(np.ceil(folds / share))
    if (counts := np.bincount(y)).min() < needed:
        where = f" on {share:.0%} of the data" if share < 1 else ""
        raise InputError(
            f"Class {names[counts.argmin()]!r} has {counts.min()} rows, and {folds} folds{where}"
            f" need {needed}. Use fewer folds, or merge or remove the class."
        )
