"""The tidy files of results: one row per data set, method, ratio and repeat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mklrepro.errors import damaged
from mklrepro.files import write_text

KEYS = ["dataset", "method", "train_ratio", "repeat"]
# A study with a sweep has this key too. It holds the swept value as JSON.
SWEPT = "sweep_value"
VARIANTS = {"published": "as published", "engineered": "equally engineered"}
STOPS = [f"stopped_{variant}" for variant in VARIANTS]
TALLIES = ["svm_solves", "svm_fallbacks"]
OF_PROBABILITIES = ["log_loss", "brier", "calibration_slope", "calibration_intercept"]
TIMINGS = [
    "search_seconds",
    *(f"{u}_{v}" for u in ("seconds", "megabytes") for v in VARIANTS),
    *STOPS,
    *TALLIES,
]
_TEXT = ["dataset", "method", "indicator", "level", "selected", "settings", "warning", SWEPT]


@dataclass(kw_only=True, slots=True)
class Scores:
    """One row. docs/outputs.md explains the columns."""

    dataset: str
    method: str
    train_ratio: float
    repeat: int
    accuracy: float
    auc: float
    sensitivity: float
    specificity: float
    majority_accuracy: float
    best_accuracy: float | None = None
    C: float | None
    settings: str
    at_grid_edge: int
    duality_gap: float | None = None
    warning: str | None
    stored_samples: int | None
    kernels_selected: int | None = None
    indicators_selected: int | None = None
    selected: str | None = None
    recall: float | None = None
    precision: float | None = None
    search_seconds: float
    seconds_published: float | None = None
    seconds_engineered: float | None = None
    megabytes_published: float | None = None
    megabytes_engineered: float | None = None
    stopped_published: int | None = None
    stopped_engineered: int | None = None
    svm_solves: int | None = None
    svm_fallbacks: int | None = None
    log_loss: float | None = None
    brier: float | None = None
    calibration_slope: float | None = None
    calibration_intercept: float | None = None


class Batch(NamedTuple):
    """Of one file of fits, how many repeats are wanted, and its swept value if any."""

    repeats: int
    swept: str | None


def gives_one_class(rows: pd.DataFrame) -> pd.Series:
    """Whether each fit gave all its test rows the same class."""
    return rows["sensitivity"].isin([0, 1]) & (rows["sensitivity"] + rows["specificity"] == 1)


def write_rows(rows: pd.DataFrame, path: str | Path) -> None:
    write_text(path, rows.to_csv(index=False, float_format="%.6g", lineterminator="\n"))


def parse_rows(path: str | Path) -> pd.DataFrame:
    text = dict.fromkeys(_TEXT, str)
    return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=text)


def read_rows(path: str | Path, columns: Sequence[str] = ()) -> pd.DataFrame:
    """A file of results, which must be whole and have these columns."""
    try:
        rows = parse_rows(path)
    except ValueError:
        raise damaged(path, "it holds no table") from None
    if lacking := [column for column in columns if column not in rows]:
        raise damaged(path, f"it has no column {lacking[0]!r}")
    if rows.empty or not Path(path).read_bytes().endswith(b"\n"):
        raise damaged(path, "it is cut short")
    return rows


def read_scores(path: str | Path) -> pd.DataFrame:
    """Columns that an earlier release did not write are added, empty."""
    later = [*STOPS, *TALLIES, *OF_PROBABILITIES]
    rows = read_rows(path, [field.name for field in fields(Scores) if field.name not in later])
    numbers = [field.name for field in fields(Scores) if field.name not in _TEXT]
    if wrong := list(rows.filter(numbers).select_dtypes(exclude="number")):
        raise damaged(path, f"its column {wrong[0]!r} holds text")
    return rows.reindex(columns=list(dict.fromkeys([*rows, *later])))


def read_batches(paths: Iterable[str]) -> pd.DataFrame:
    return pd.concat(map(_read_batch, paths), ignore_index=True)


def _read_batch(path: str) -> pd.DataFrame:
    """Its name gives its first and last repeat, and each has a row for every ratio."""
    rows, (first, last) = read_scores(path), map(int, Path(path).stem.split("-"))
    if len(rows) != (last - first + 1) * rows["train_ratio"].nunique():
        raise damaged(path, "it lacks rows")
    return rows


def collect_scores(paths: Iterable[str], batches: Iterable[Batch], out: str) -> None:
    """Join the batches. One from a run with more repeats may hold rows that are not wanted."""
    parts = []
    for path, batch in zip(paths, batches, strict=True):
        rows = _read_batch(path)
        if batch.swept is not None:
            rows.insert(0, SWEPT, batch.swept)
        parts.append(rows[rows["repeat"] < batch.repeats])
    write_rows(pd.concat(parts), out)
