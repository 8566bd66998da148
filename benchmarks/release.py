"""This code beside release 0.1, which git brings back from the history."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.mkl import CASES
from benchmarks.workloads import WORKLOADS

ROOT = Path(__file__).parents[1]
RELEASE = "60b8843"
_TURNS = 3


def measure() -> Iterator[dict]:
    """CPU seconds on one thread, of release 0.1 and of this code; if short, the best of 3 turns."""
    with tempfile.TemporaryDirectory() as folder:
        old = Path(folder)
        subprocess.run(["git", "clone", "--quiet", ROOT, old], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=old, check=True)
        for name in WORKLOADS:
            command = ["-m", "benchmarks.workloads", name, str(old / "config" / "config.yaml")]
            yield _row(name, command, old)
        for case in CASES:
            command = ["-m", "benchmarks.workloads", json.dumps(case)]
            name = f"One fit: {case.kernels} {case.kind} kernels, {case.rows:,} rows"
            name += f", C = {case.C:g}, p = {case.p:g}"
            yield _row(name, command, old)


def _row(name: str, command: list[str], old: Path) -> dict:
    before, now = _run(command, old), _run(command, ROOT)
    # A busy host slows short work the most.
    for _ in range(_TURNS - 1 if now["seconds"] < 1 else 0):
        for best, checkout in [(before, old), (now, ROOT)]:
            best["seconds"] = min(best["seconds"], _run(command, checkout)["seconds"])
    row = {"work": name, "seconds, 0.1": before["seconds"], "seconds, now": now["seconds"]}
    row["speed-up"] = before["seconds"] / now["seconds"]
    return row | {"MB, 0.1": before.get("MB"), "MB, now": now.get("MB")}


def _run(arguments: list[str], checkout: Path) -> dict:
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    environment = os.environ | threads | {"PYTHONPATH": str(checkout / "src")}
    output = subprocess.check_output([sys.executable, *arguments], cwd=ROOT, env=environment)
    return json.loads(output)
