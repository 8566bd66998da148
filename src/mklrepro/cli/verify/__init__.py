"""`verify`: a run's settings, rows and verdicts against those of the reference results."""

from collections.abc import Iterator
from pathlib import Path

from mklrepro.cli.verify.folders import (
    Record,
    experiment_differs,
    other_settings,
    read_record,
    result_files,
)
from mklrepro.cli.verify.rows import Tally, compare_rows, read_verdicts
from mklrepro.errors import InputError
from mklrepro.replication.catalogue import EXPERIMENTS
from mklrepro.workflow_files import workflow_file

_VERDICTS = ("tables/claims.csv", "tables/controls.csv", "tables/real_claims.csv")
_MOST_NAMES = 8


def verify(folder: str, reference: str | None) -> None:
    run, base = Path(folder), Path(reference or _default_reference())
    records = read_record(run), read_record(base)
    if keys := other_settings(*records):
        print(f"The two folders used other settings: {_listed(keys)}.")
    tallies = dict(_compared_files(run, base, records))
    compared = sum(tally.compared for tally in tallies.values())
    differing = sum(tally.differing for tally in tallies.values())
    turned = list(_turned_verdicts(run, base))
    why = " The two folders used other settings; see the first line." if keys else ""
    if not compared:
        raise InputError(f"{run} has no row in common with {base}.{why}")
    if differing:
        raise InputError(f"{run} differs from {base} in {differing} of the values compared.{why}")
    if turned and not keys:
        raise InputError(f"{run} differs from {base} in the verdict on {', '.join(turned)}.")
    for name, tally in tallies.items():
        if all(records) and not (keys or tally.compared):
            raise InputError(f"{run / name} has no row in common with {base}, at equal settings.")
    print(f"All {compared} rows agree with {base}.")
    if turned:
        print(f"With its other settings, {run} has another verdict on {', '.join(turned)}.")
    unchecked = [str(n) for n in result_files(base) if n not in tallies or tallies[n].lacking]
    unchecked += [n for n in _VERDICTS if (base / n).exists() and not (run / n).exists()]
    if unchecked:
        print(f"Not checked, or only in part: {_listed(unchecked)}.")


def _compared_files(
    run: Path, base: Path, records: tuple[Record | None, Record | None]
) -> Iterator[tuple[Path, Tally]]:
    for name in result_files(run):
        question = EXPERIMENTS.get(name.stem) if name.parent.name == "experiments" else None
        if not (base / name).exists():
            print(f"{name}: not in the reference.")
        elif name.parent.name == "experiments" and question is None:
            print(f"{name}: not compared, as this release has no such experiment.")
        elif question and experiment_differs(question, *records):
            print(f"{name}: not compared, as its settings differ from the reference's.")
        else:
            yield name, compare_rows(name, run, base, question)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more


def _default_reference() -> Path:
    here = Path("results/reference")
    return here if here.exists() else workflow_file(str(here))


def _turned_verdicts(run: Path, base: Path) -> Iterator[str]:
    """Print each verdict that differs, and yield its name."""
    for name in _VERDICTS:
        if (run / name).exists() and (base / name).exists():
            ours, theirs = read_verdicts(run / name), read_verdicts(base / name)
            shared = [claim for claim in ours if claim in theirs]
            print(f"{name}: {len(shared)} of the reference's {len(theirs)} verdicts compared.")
            for claim in shared:
                if ours[claim] != theirs[claim]:
                    print(f"  {claim}: the verdict is {ours[claim]!r}, not {theirs[claim]!r}")
                    yield claim
