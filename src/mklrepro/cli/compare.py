"""`compare`: the workflow on a user's table, in a folder of its own."""

import fcntl
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from tqdm import tqdm

from mklrepro.cli.init import starter_files
from mklrepro.cli.outputs import check_folder, foreign
from mklrepro.errors import PREFIX, InputError
from mklrepro.files import write_bytes
from mklrepro.reading.labelled import read_labelled, require_class_sizes
from mklrepro.replication.config import resolve

_RATIO, _COPY = 0.7, "table"
_MARKS = {"scores.csv": b"dataset,method,train_ratio,repeat,", "report.html": b"mklrepro report"}
_WRITTEN = (*_MARKS, "provenance.json", "data/table.json", "tables", "figures", "experiments")
# The report judges risks, so the baselines that give them are tuned for that.
_TUNED = {
    "logistic": {"scoring": "neg_log_loss", "search": {"C": [10 ** (k / 2) for k in range(-6, 5)]}},
    "boosting": {"scoring": "neg_log_loss"},
}


def compare(
    table: str,
    out: str,
    methods: Sequence[str],
    repeats: int,
    cores: int | None,
    folds: int,
    seed: int,
    **reading: Any,
) -> None:
    settings = {"source": "table", "label": Path(table).name, "path": _COPY}
    settings |= {key: value for key, value in reading.items() if value is not None}
    config = {
        "version": 1,
        "output": "..",
        "seed": seed,
        "report": "risk",
        "datasets": ["table"],
        "dataset_settings": {"table": settings},
        "methods": [name for names in methods for name in names.split(",") if name],
        "method_settings": _TUNED,
        "experiments": ["kept", "effects"],
        "experiment_settings": {"panels": {"repeats": repeats}},
        "protocol": {"train_ratios": [_RATIO], "repeats": repeats, "folds": folds},
    }
    resolve(config)  # A wrong method is refused before the table is read.
    # Snakemake works in a folder of its own, so no path of the user's reaches a shell or a rule.
    _check_own(out, folder := Path(out, ".workflow"), table)
    require_class_sizes(read_labelled(table, **reading), folds, _RATIO)
    files = {name: text.encode() for name, text in starter_files().items()}
    files |= {
        "config/config.yaml": yaml.safe_dump(config).encode(),
        _COPY: Path(table).read_bytes(),
    }
    with _locked(folder) as lock:
        for name, content in files.items():
            if not (path := folder / name).exists() or path.read_bytes() != content:
                write_bytes(path, content)
        _run_snakemake(folder, cores, lock)
    print(f"The report is {Path(out, 'report.html')}.")


def _check_own(out: str, folder: Path, table: str) -> None:
    check_folder(out, _MARKS, table)
    for path in [] if folder.exists() else (Path(out, name) for name in _WRITTEN):
        if path.is_file() or (path.is_dir() and any(path.iterdir())):
            raise foreign(path)


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """Unlike Snakemake's lock, this one ends with its process, so a killed run can resume."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another `compare` is running in {folder.parent}. Wait, or choose another --out."
            ) from None
        yield file.fileno()


def _run_snakemake(folder: Path, cores: int | None, lock: int) -> None:
    command = [sys.executable, "-m", f"{__package__}.tethered", "--nolock"]
    command += ["--cores", str(cores or "all")]
    log, fault = folder / "snakemake.log", "the workflow failed."
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    pipes |= {"stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace"}
    with (
        subprocess.Popen(
            command, cwd=folder, start_new_session=True, pass_fds=[lock], **pipes
        ) as run,
        log.open("w", encoding="utf-8") as file,
        tqdm(desc="Comparing", unit="job") as progress,
    ):
        for line in run.stdout or []:
            file.write(line)
            if done := re.match(r"(\d+) of (\d+) steps", line):
                progress.total = int(done[2])
                progress.update(int(done[1]) - progress.n)
            elif line.startswith(PREFIX):
                fault = line.removeprefix(PREFIX).strip().replace("../", f"{folder.parent}/", 1)
        run.wait()
    if run.returncode:
        raise InputError(f"{fault} See {log}.")
