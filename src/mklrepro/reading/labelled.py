"""A user's table with its target column, checked and ready to learn from."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.data.dataset import Dataset
from mklrepro.errors import InputError, nearest
from mklrepro.reading.roles import Role
from mklrepro.reading.spelling import match
from mklrepro.reading.table import RawTable

_MAX_CLASSES = 30


def read_labelled(
    path: str | Path, target: str, positive: Any = None, group: str | None = None, **options: Any
) -> Dataset:
    return labelled(RawTable(path, **options), target, positive, group)


def labelled(table: RawTable, target: str, positive: Any, group: str | None) -> Dataset:
    """Of two classes, the last is positive. With more, `positive` is set against all the others."""
    path = table.path
    target, group = table.find(target), table.find(group) if group else None
    if target in (*map(table.find, [*table.options.drop, *table.options.identifiers]), group):
        raise InputError(f"{target!r} is the target, so it cannot be dropped, or name the groups.")
    X = table.typed(nominal=target, apart=group or "")
    labels = labels_of(table, target)
    names, y = list(labels.categories), labels.codes[has_label := labels.codes >= 0].astype(int)
    if len(names) < 2:
        raise InputError(f"{path}: {target!r} has one class, {names[0]!r}. It needs two or more.")
    if len(names) > _MAX_CLASSES:
        raise InputError(
            f"{path}: {target!r} has {len(names)} values; the limit is {_MAX_CLASSES}."
        )
    if (X := X.drop(columns=target)).columns.empty:
        raise InputError(f"{path} has no column to learn from, beside {target!r}.")
    merged = ""
    if positive is not None:
        if (chosen := match(positive, names)) is None:
            raise InputError(f"{target!r} has no class {positive!r}. {nearest(positive, names)}")
        others = [k for k, name in enumerate(names) if name != chosen]
        if len(others) > 1:
            merged = f" The class 'not {chosen}' merges {counted(names, y, others)}."
        y = (y == names.index(chosen)).astype(int)
        names = [f"not {chosen}" if merged else names[others[0]], chosen]
    which = f" The positive one is {names[1]}." if len(names) == 2 else ""
    print(f"Classes: {counted(names, y, list(range(len(names))))}.{which}{merged}")
    groups = groups_of(table, group, has_label, ignored=target)
    if groups is None and (copies := _copies(X)):
        print(f"{copies} rows repeat another's indicators. If they are one patient's, set --group.")
    return Dataset(X[has_label].reset_index(drop=True), y, classes=names, groups=groups)


def _copies(X: pd.DataFrame) -> int:
    """Rows agree by chance on a few levels, but not on several measurements."""
    is_fine = (X.select_dtypes("number").nunique() > 20).sum() > 2
    return int(X.duplicated().sum()) if is_fine else 0


def counted(names: list[str], y: np.ndarray, which: list[int]) -> str:
    return ", ".join(f"{names[k]} ({(y == k).sum()})" for k in which)


def labels_of(table: RawTable, target: str) -> pd.Categorical:
    if table.columns[target].is_empty:
        raise InputError(f"{table.path}: the target column {target!r} is empty.")
    labels = table.categories(target)
    if len(absent := np.flatnonzero(labels.isna())):
        first = table.columns[target].place(absent[0])
        print(f"{len(absent)} rows have no label and are left out, from {first}.")
    return labels


def groups_of(
    table: RawTable, group: str | None, rows: np.ndarray, ignored: str
) -> np.ndarray | None:
    """Each row's group. Unasked, they come from the finest identifier that repeats."""
    names = [name for name in table.columns if name != ignored]
    repeating = [group] if group else [n for n in names if table.role(n) is Role.REPEATING]
    if not repeating:
        return None
    name = max(repeating, key=lambda name: len(table.columns[name].known))
    codes = table.categories(name).codes[rows].astype(int)
    if group and (codes < 0).any():
        where = table.columns[name].place(np.flatnonzero(rows)[codes.argmin()])
        raise InputError(f"{table.path}, {where}: {name!r} is missing, but each row needs a group.")
    groups, distinct = pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))
    how = "" if group else f" {name!r} repeats; to group by another column, set --group."
    print(f"The rows of one {name} stay together: {len(distinct)} groups.{how}")
    return groups


def require_class_sizes(data: Dataset, folds: int, share: float = 1) -> None:
    """Each class must reach every fold, within the `share` of the rows that trains."""
    needed, names = int(np.ceil(folds / share)), data.class_names
    if (counts := np.bincount(data.y)).min() < needed:
        where = f" on {share:.0%} of the data" if share < 1 else ""
        raise InputError(
            f"Class {names[counts.argmin()]!r} has {counts.min()} rows, and {folds} folds{where}"
            f" need {needed}. Use fewer folds, or merge or remove the class."
        )
    for k, name in enumerate(names if data.groups is not None else []):
        count, needed = len(np.unique(np.asarray(data.groups)[data.y == k])), 2 + (share < 1)
        if count < needed:
            raise InputError(
                f"Class {name!r} occurs in {count} of the groups, and must be in {needed} or more."
            )
