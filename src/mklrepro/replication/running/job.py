"""What an experiment is told, and how it is run. Imports nothing heavy."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from threadpoolctl import threadpool_limits

from mklrepro.protocol.config import DatasetSettings, Procedure
from mklrepro.protocol.jobs import Method
from mklrepro.protocol.logs import quick_imports
from mklrepro.replication.catalogue import QUESTIONS

Settings = TypeVar("Settings")


class Splits(NamedTuple):
    """For a question that refits. `data` and `fits` are the files, known once the job starts."""

    dataset: str
    repeats: int
    procedure: Procedure
    cohort: DatasetSettings | None
    data: str = ""
    fits: Sequence[str] = ()


class ExperimentJob(NamedTuple, Generic[Settings]):
    """`tol` is the gap at which MKL is timed. `files` are its downloads, once the job starts."""

    name: str
    seed: int
    settings: Settings
    methods: dict[str, Method]
    code: str
    splits: Splits | None = None
    tol: float | None = None
    files: Sequence[str] = ()


def run_experiment(job: ExperimentJob[Any], inputs: dict[str, Any], out: str) -> None:
    with quick_imports():
        import pandas as pd

        from mklrepro.protocol.scores import write_rows

        run = QUESTIONS[job.name].load("run")
    if job.splits:
        job = job._replace(splits=job.splits._replace(**inputs))
    else:
        job = job._replace(files=list(inputs.values()))
    with threadpool_limits(1):  # Again, for the libraries that the import has just loaded.
        write_rows(pd.DataFrame(run(job)), out)
