"""`init` and `compare`: the Snakemake workflow, outside the checkout."""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from tqdm import tqdm

from mklrepro.errors import PREFIX, InputError
from mklrepro.files import atomic, write_text
from mklrepro.replication.config import resolve
from mklrepro.workflow_files import workflow_file

_SNAKEFILE = """import mklrepro


configfile: "config/config.yaml"


include: mklrepro.snakefile()


rule default:
    default_target: True
    input:
        rules.all.input,
"""
_COPIED = (
    "config/config.yaml",
    "config/smoke.yaml",
    "profiles/default/config.yaml",
    "workflow/schemas/config.schema.yaml",
    "workflow/profiles/slurm/config.yaml",
)


def init(folder: str) -> None:
    files = _starter_files()
    for name in files:
        if Path(folder, name).exists():
            raise InputError(f"{Path(folder, name)} exists already. Choose another folder.")
    for name, text in files.items():
        write_text(Path(folder, name), text)
    print(
        f"Wrote a workflow to {folder}. Edit config/config.yaml, and run snakemake --cores N there."
    )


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
    from mklrepro.reading.labelled import read_labelled, require_class_sizes

    ratio, copy = 0.7, "table"
    settings = {"source": "table", "label": Path(table).name}
    settings |= {key: value for key, value in reading.items() if value is not None}
    config = {
        "version": 1,
        "output": "..",
        "seed": seed,
        "methods": [name for names in methods for name in names.split(",") if name],
        "experiments": ["kept", "effects"],
        "protocol": {"train_ratios": [ratio], "repeats": repeats, "folds": folds},
    }
    resolve(config)  # A wrong method is refused before the table is read.
    data, names = read_labelled(table, **reading)
    require_class_sizes(data.y, names, folds, ratio)
    # Snakemake works in a folder of its own, so no path of the user's reaches a shell or a rule.
    folder = Path(out, ".workflow")
    config |= {"datasets": ["table"], "dataset_settings": {"table": settings | {"path": copy}}}
    files = {name: text.encode() for name, text in _starter_files().items()}
    files |= {"config/config.yaml": yaml.safe_dump(config).encode(), copy: Path(table).read_bytes()}
    for name, content in files.items():
        if not (path := folder / name).exists() or path.read_bytes() != content:
            with atomic(path) as scratch:
                scratch.write_bytes(content)
    _run_snakemake(folder, cores)
    print(f"The report is {Path(out, 'report.html')}.")


def _starter_files() -> dict[str, str]:
    return {"Snakefile": _SNAKEFILE} | {n: workflow_file(n).read_text("utf-8") for n in _COPIED}


def _run_snakemake(folder: Path, cores: int | None) -> None:
    # Without a lock, the same command resumes a run that was killed.
    command = [sys.executable, "-m", "snakemake", "--nolock", "--cores", str(cores or "all")]
    log, fault = folder / "snakemake.log", "the workflow failed."
    output: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with (
        subprocess.Popen(command, cwd=folder, encoding="utf-8", errors="replace", **output) as run,
        log.open("w", encoding="utf-8") as file,
        tqdm(desc="Comparing", unit="job") as progress,
    ):
        for line in run.stdout or []:
            file.write(line)
            if done := re.match(r"(\d+) of (\d+) steps", line):
                progress.total = int(done[2])
                progress.update(int(done[1]) - progress.n)
            elif line.startswith(PREFIX):
                fault = line.removeprefix(PREFIX).strip()
    if run.returncode:
        raise InputError(f"{fault} See {log}.")
