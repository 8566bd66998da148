"""Record how an output folder came to be."""

import hashlib
import json
import os
import platform
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

import psutil

from mklrepro.files import write_json
from mklrepro.workflow_files import workflow_file

FORMAT_VERSION = 2


def record_provenance(config: Mapping[str, object], data_files: Iterable[str], out: str) -> None:
    packages = {package.name.lower(): package.version for package in distributions()}
    checksums = {p.stem: hashlib.sha256(p.read_bytes()).hexdigest() for p in map(Path, data_files)}
    as_json = json.dumps(config)
    record = {
        "format_version": FORMAT_VERSION,
        "commit": _commit(),
        "hardware": hardware(),
        "python": platform.python_version(),
        "data_sha256": checksums,
        # JSON has no infinity, but p may be that.
        "config": json.loads(as_json, parse_constant=lambda name: str(float(name))),
        "packages": dict(sorted(packages.items())),
    }
    write_json(out, record, indent=1)


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        lines = Path("/proc/cpuinfo").read_text().split("model name")[1]
        processor = lines.splitlines()[0].strip("\t :")
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}"


def _commit() -> str | None:
    """The checkout's commit, with -dirty after local edits. None for an installed package."""
    if not (root := workflow_file(".")).joinpath(".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    with suppress(OSError):
        return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.strip()
    return None
