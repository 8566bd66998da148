"""An output folder, and the settings that it was made with."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mklrepro.errors import InputError
from mklrepro.files import read_json
from mklrepro.replication.config import ReplicationConfig, resolve
from mklrepro.replication.provenance import FORMAT_VERSION
from mklrepro.replication.question import Question

_CHANGE_NO_RESULT = ("output", "label", "repeats_per_job")
# An entry that only one folder has is unused, or else named by another key that differs.
_REGISTRIES = ("dataset_settings.", "method_settings.", "studies.")


class Record(NamedTuple):
    format_version: int
    config: ReplicationConfig


def result_files(folder: Path) -> list[Path]:
    patterns = ("scores.csv", "studies/*.csv", "experiments/*.csv")
    return [
        path.relative_to(folder) for pattern in patterns for path in sorted(folder.glob(pattern))
    ]


def read_record(folder: Path) -> Record | None:
    """None for a partial run, which has no provenance."""
    if not result_files(folder):
        raise InputError(f"{folder} has no scores.csv. Name an output folder, or set --reference.")
    if not (path := folder / "provenance.json").exists():
        return None
    try:
        record = read_json(path)
        if record["format_version"] <= FORMAT_VERSION:
            return Record(record["format_version"], resolve(record["config"]))
    except InputError as error:
        raise InputError(f"{path} is damaged. {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged.") from None
    raise InputError(f"{folder} has a newer format. Upgrade mklrepro to read it.")


def other_settings(ours: Record | None, theirs: Record | None) -> list[str]:
    """The dotted keys that differ."""
    if not (ours and theirs):
        return []
    both = ({"format_version": version} | config.model_dump() for version, config in (ours, theirs))
    return list(_differing("", *both))


def experiment_differs(question: Question, ours: Record | None, theirs: Record | None) -> bool:
    """An experiment's rows do not record its settings, so they would pass for the same cells."""

    def settings(format_version: int, config: ReplicationConfig) -> list[Any]:
        own = config.settings_of(question.name).model_dump()
        methods = list(question.learners)
        if question.refits:
            own["repeats"] = min(own["repeats"], config.repeats(config.datasets[0]))
            own["splits"] = config.datasets[0], max(config.protocol.train_ratios)
        if question.refits == "confirming":
            own["cohorts"] = bool(config.claims.cohorts)
        if "repeat" in question.keys:
            del own["repeats"]
        if question.picks:
            own["kernels"] = config.kernels
            methods += config.methods
        entries = [config.method_settings[name].model_dump(exclude={"label"}) for name in methods]
        return [format_version, own, entries]

    return bool(ours and theirs and settings(*ours) != settings(*theirs))


def _differing(path: str, ours: dict[str, Any], theirs: dict[str, Any]) -> Iterator[str]:
    for key in ours | theirs:
        one, other = ours.get(key), theirs.get(key)
        if key in _CHANGE_NO_RESULT or (path in _REGISTRIES and None in (one, other)):
            continue
        if isinstance(one, dict) and isinstance(other, dict):
            yield from _differing(f"{path}{key}.", one, other)
        elif one != other:
            yield f"{path}{key}"
