"""Two files of results, cell by cell, in every column that is not a timing."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mklrepro.errors import InputError
from mklrepro.protocol import scores
from mklrepro.replication.question import Question

# One test row in 700 is 0.0014 of accuracy. Whole numbers and text must be equal.
_RELATIVE = 1e-3
# A gap is a difference of near-equal sums, so its digits depend on the processor.
_ABSOLUTE = defaultdict(lambda: 1e-9, duality_gap=1e-5)
# Columns that folders of earlier releases lack.
_ADDED = [*scores.OF_PROBABILITIES, "log_odds"]


class Tally(NamedTuple):
    """Rows compared, rows that the reference alone has, and cells that differ."""

    compared: int
    lacking: int
    differing: int


def compare_rows(name: Path, run: Path, base: Path, question: Question | None) -> Tally:
    """Print the cells that differ, and count them."""
    ours, theirs = _read(run / name), _read(base / name)
    if question:
        keys, timings, columns = list(question.keys), question.timings, [*ours, *theirs]
    else:
        keys, timings = list(scores.KEYS), scores.TIMINGS
        columns = [field.name for field in fields(scores.Scores)]
        if scores.SWEPT in ours or scores.SWEPT in theirs:
            keys.append(scores.SWEPT)
            ours, theirs = (
                r.assign(**{scores.SWEPT: r.get(scores.SWEPT, "")}) for r in (ours, theirs)
            )
    unshared = [column for column in _ADDED if column not in ours or column not in theirs]
    values = [c for c in dict.fromkeys(columns) if c not in (*keys, *timings, *unshared)]
    ours, theirs = _cells(run / name, ours, keys, values), _cells(base / name, theirs, keys, values)
    shared = [cell for cell in ours if cell in theirs]
    faults = [
        fault for cell in shared for fault in _differences(keys, cell, ours[cell], theirs[cell])
    ]
    print(
        f"{name}: {len(shared)} of the reference's {len(theirs)} rows compared;"
        f" {len(ours) - len(shared)} rows are not in the reference.",
        *faults,
        sep="\n",
    )
    return Tally(len(shared), len(theirs) - len(shared), len(faults))


def read_verdicts(path: Path) -> dict[str, str]:
    """By claim and variant. A config that judges nothing leaves a table with no rows."""
    if (rows := _read(path)).empty:
        return {}
    cells = _cells(path, rows, ["id", "variant"], ["verdict"])
    return {" ".join(map(str, cell)).strip(): row["verdict"] for cell, row in cells.items()}


def _read(path: Path) -> pd.DataFrame:
    try:
        return scores.parse_rows(path)
    except ValueError as error:
        raise InputError(f"{path} is not a file of results: {error}".splitlines()[0]) from None


def _cells(path: Path, rows: pd.DataFrame, keys: list[str], values: list[str]) -> Any:
    """Each row's values by name, under its keys. An empty cell is the empty text."""
    if lacking := [column for column in (*keys, *values) if column not in rows]:
        raise InputError(f"{path} is not a file of results: it has no column {lacking[0]!r}.")
    if not values:
        raise InputError(f"{path} is not a file of results: it has no column to compare.")
    cells = {}
    for row in rows.astype(object).fillna("").to_dict("records"):
        if (cell := tuple(row[key] for key in keys)) in cells:
            raise InputError(f"{path} repeats the row {cell}.")
        cells[cell] = {column: row[column] for column in values}
    return cells


def _differences(
    keys: Sequence[str], cell: tuple, ours: dict[str, Any], theirs: dict[str, Any]
) -> Iterator[str]:
    for column, expected in theirs.items():
        if not _agree(ours[column], expected, _ABSOLUTE[column]):
            pairs = zip(keys, cell, strict=True)
            where = ", ".join(f"{key} {_shown(value)}" for key, value in pairs if value != "")
            yield f"  {where}: {column} is {_shown(ours[column])}, not {_shown(expected)}"


def _agree(found: Any, expected: Any, absolute: float) -> bool:
    if found == expected:
        return True
    if isinstance(found, str) or isinstance(expected, str):
        try:
            return json.loads(found) == json.loads(expected)  # As {"C": 1} and {"C": 1.0}.
        except (ValueError, TypeError):
            return False
    if float(found).is_integer() and float(expected).is_integer():
        return False
    return math.isclose(found, expected, rel_tol=_RELATIVE, abs_tol=absolute)


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return value or "empty"
    return f"{value:g}"
