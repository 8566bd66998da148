"""One workload, on whichever mklrepro is on the path. It prints its costs as JSON.

Only public names are used, so that any release can run it.
"""

import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from sklearn.datasets import load_breast_cancer

import mklrepro
from benchmarks.problems import Case, make
from mklrepro import MKLCV, LpNormMKL, RandomKernelMKL, SimpleMKL, make_lymph_nodes

_DRAWS = 5
_MKL = {"random_mkl", "simple_mkl", "group_lasso_mkl", "lp_mkl"}


def _seconds(model: Any, samples: list[tuple[Any, Any]]) -> float:
    """The mean over the samples, after a fit that takes imports and compilation."""
    model.fit(*samples[0])
    start = time.process_time()
    for X, y in samples:
        model.fit(X, y)
    return (time.process_time() - start) / len(samples)


def _on_the_stand_in(model: Any) -> Callable[[], float]:
    samples = [make_lymph_nodes(700, draw) for draw in range(_DRAWS)]
    return lambda: _seconds(MKLCV(model, patience=2), samples)


def _on_breast_cancer() -> float:
    return _seconds(MKLCV(SimpleMKL(), patience=2), [load_breast_cancer(return_X_y=True)])


def _one_fit(case: Case) -> dict[str, float]:
    """The least time of up to five fits, and the peak size of one's arrays."""
    model = LpNormMKL(case.C, p=case.p, kernels="precomputed" if case.precomputed else None)
    if case.kind == "random":
        model = RandomKernelMKL(case.C, random_state=0)
    model.fit(*make(Case("full-rank" if case.precomputed else "continuous", 400, 30))[:2])
    X, y = make(case)[:2]
    tracemalloc.start()
    model.fit(X, y)
    megabytes, times = tracemalloc.get_traced_memory()[1] / 1e6, []
    tracemalloc.stop()
    while sum(times) < 2 and len(times) < 5:
        start = time.process_time()
        model.fit(X, y)
        times.append(time.process_time() - start)
    return {"seconds": min(times), "MB": megabytes}


def _in_the_protocol() -> float:
    """The searches of one repeat at the three ratios, as the release's config sets them."""
    config = yaml.safe_load(Path(sys.argv[2]).read_text())
    config["methods"] = [name for name in config["methods"] if name not in _MKL]
    config["protocol"]["repeats"], config["probes"]["repeats"] = _DRAWS, 1
    config |= {"datasets": ["lymph_nodes"], "experiments": [], "output": "out"}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(yaml.safe_dump(config))
        command = [sys.executable, "-m", "snakemake", "--snakefile", mklrepro.snakefile()]
        command += ["--cores", "1", "--configfile", "config.yaml", "--", "out/scores.csv"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        scores = pd.read_csv(Path(folder, "out", "scores.csv"))
    # Each job's first repeat also loads or compiles the loops.
    return scores.loc[scores["repeat"] > 0, "search_seconds"].sum() / (_DRAWS - 1)


WORKLOADS = {
    "Search, Lp-norm MKL": _on_the_stand_in(LpNormMKL()),
    "Search, SimpleMKL": _on_the_stand_in(SimpleMKL()),
    "Search, random-kernel MKL": _on_the_stand_in(RandomKernelMKL(random_state=0)),
    "Search, SimpleMKL on breast cancer": _on_breast_cancer,
    "Searches of the perceptrons and SVMs": _in_the_protocol,
}

if __name__ == "__main__":
    if sys.argv[1] in WORKLOADS:
        print(json.dumps({"seconds": WORKLOADS[sys.argv[1]]()}))
    else:
        print(json.dumps(_one_fit(Case(*json.loads(sys.argv[1])))))
