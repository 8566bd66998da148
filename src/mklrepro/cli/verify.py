"""`verify`: a run against the reference results, in every column that is not a timing."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from mklrepro.errors import InputError
from mklrepro.files import read_json
from mklrepro.protocol import scores
from mklrepro.replication.catalogue import EXPERIMENTS
from mklrepro.replication.config import ReplicationConfig, resolve
from mklrepro.replication.provenance import FORMAT_VERSION
from mklrepro.replication.question import Question
from mklrepro.workflow_files import workflow_file

# One test row in 700 is 0.0014 of accuracy. Whole numbers and text must be equal.
_RELATIVE = 1e-3
# A gap is a difference of near-equal sums, so its digits depend on the processor.
_ABSOLUTE = defaultdict(lambda: 1e-9, duality_gap=1e-5)


def verify(folder: str, reference: str | None) -> None:
    run, base = Path(folder), Path(reference or _default_reference())
    configs = [_recorded_config(path) for path in (run, base)]
    compared = differing = 0
    for name in _result_files(run):
        question = EXPERIMENTS.get(name.stem) if name.parent.name == "experiments" else None
        if not (base / name).exists():
            print(f"{name}: not in the reference.")
        elif name.parent.name == "experiments" and question is None:
            print(f"{name}: not compared, as this release has no such experiment.")
        elif question and _settings_differ(question, *configs):
            print(f"{name}: not compared, as its settings differ from the reference's.")
        else:
            rows, faults = _compare(name, run, base, question)
            compared, differing = compared + rows, differing + faults
    if not compared:
        raise InputError(f"{run} has no row in common with {base}.")
    if differing:
        raise InputError(f"{run} differs from {base} in {differing} of the values compared.")
    print(f"All {compared} rows agree with {base}.")


def _default_reference() -> Path:
    here = Path("results/reference")
    return here if here.exists() else workflow_file(str(here))


def _result_files(folder: Path) -> list[Path]:
    patterns = ("scores.csv", "studies/*.csv", "experiments/*.csv")
    return [
        path.relative_to(folder) for pattern in patterns for path in sorted(folder.glob(pattern))
    ]


def _recorded_config(folder: Path) -> ReplicationConfig | None:
    """None for a partial run, which has no provenance."""
    if not _result_files(folder):
        raise InputError(f"{folder} has no scores.csv. Name an output folder, or set --reference.")
    if not (path := folder / "provenance.json").exists():
        return None
    try:
        record = read_json(path)
        if record["format_version"] <= FORMAT_VERSION:
            return resolve(record["config"])
    except InputError as error:
        raise InputError(f"{path} is damaged. {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged.") from None
    raise InputError(f"{folder} has a newer format. Upgrade mklrepro to read it.")


def _settings_differ(
    question: Question, ours: ReplicationConfig | None, theirs: ReplicationConfig | None
) -> bool:
    """An experiment's rows do not record these settings, so they would pass for the same cells."""

    def settings(config: ReplicationConfig) -> list[Any]:
        own = config.settings_of(question.name).model_dump()
        methods = list(question.learners)
        if question.refits:
            own["repeats"] = min(own["repeats"], config.repeats(config.datasets[0]))
            own["splits"] = config.datasets[0], max(config.protocol.train_ratios)
        if "repeat" in question.keys:
            del own["repeats"]
        if question.picks:
            own["kernels"] = config.kernels
            methods += config.methods
        return [own, [config.method_settings[m].model_dump(exclude={"label"}) for m in methods]]

    return bool(ours and theirs and settings(ours) != settings(theirs))


def _compare(name: Path, run: Path, base: Path, question: Question | None) -> tuple[int, int]:
    """Print the cells that differ. Return the numbers of rows compared and of such cells."""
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
    values = [column for column in dict.fromkeys(columns) if column not in (*keys, *timings)]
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
    return len(shared), len(faults)


def _read(path: Path) -> pd.DataFrame:
    try:
        return scores.read_rows(path)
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
