"""BayesianMKL beside other models of risk on the real suite, and on large and wide tables."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.mkl import ROOT, on_threads, peers_python
from benchmarks.risk_models import MODELS
from mklrepro import BayesianMKL, make_lymph_nodes
from mklrepro.data.dataset import Dataset
from mklrepro.data.splits import Split
from mklrepro.protocol.probes import probe
from mklrepro.replication.config import resolve

# It takes minutes per fit, and so has a part of its own, on the first split alone.
_SLOW = "EBM, default"


def measure() -> Iterator[dict]:
    """Means over the splits of the study `real`; CPU seconds on one thread. BayesianMKL was
    designed on every other table. Logistic regression and boosting are tuned by log-loss."""
    splits = real_splits()
    rows = pd.concat(_scores(name, splits) for name in MODELS if name != _SLOW)
    paths = list(splits)
    parts = {
        "all": rows,
        "design half": rows[rows["path"].isin(paths[::2])],
        "other half": rows[rows["path"].isin(paths[1::2])],
    }
    parts |= _first_split(rows, paths)
    parts |= {Path(path).stem: rows[rows["path"] == path] for path in paths}
    return _means(parts)


def measure_default_ebm() -> Iterator[dict]:
    """EBM with its defaults, on the first split of the study `real`; CPU seconds on one thread."""
    splits = {path: parts[:1] for path, parts in real_splits().items()}
    return _means(_first_split(_scores(_SLOW, splits), list(splits)))


def _scores(name: str, splits: dict[str, list]) -> pd.DataFrame:
    """Return one row of scores per table and split, from a process that runs this model alone."""
    python = peers_python() if name.startswith(("EBM", "CatBoost")) else sys.executable
    command = [python, "-m", "benchmarks.risk_models", name]
    start = time.time()
    output = subprocess.check_output(
        command, cwd=ROOT, env=on_threads(1), input=json.dumps(splits), text=True
    )
    print(f"{name}: {time.time() - start:.0f} s", flush=True)
    return pd.DataFrame(json.loads(output)).assign(model=name)


def _first_split(rows: pd.DataFrame, paths: list[str]) -> dict[str, pd.DataFrame]:
    """Return the rows of the first split, for all tables and for the half that stands apart."""
    first = rows[rows["repeat"] == 0]
    return {
        "all, first split": first,
        "other half, first split": first[first["path"].isin(paths[1::2])],
    }


def _means(parts: dict[str, pd.DataFrame]) -> Iterator[dict]:
    """Yield each model's mean scores in each named part of the rows."""
    for tables, part in parts.items():
        for model, scores in part.groupby("model", sort=False):
            means = scores[["AUC", "log-loss", "seconds"]].mean().to_dict()
            yield {"tables": tables, "model": model, **means}


def measure_sizes() -> Iterator[dict]:
    """One fit of BayesianMKL on synthetic tables: CPU seconds on one thread, and peak MB."""
    rng = np.random.default_rng(0)
    tables = {"stand-in": make_lymph_nodes(100_000, 0)}
    for name, shape in {"continuous": (100_000, 18), "wide": (250, 750)}.items():
        X = rng.normal(size=shape)
        tables[name] = X, X[:, :4].sum(axis=1) + rng.logistic(size=len(X)) > 0
    for name, (X, y) in tables.items():
        cost = probe(lambda X=X, y=y: BayesianMKL().fit(X, y).n_features_in_)
        shape = {"rows": len(X), "columns": X.shape[1]}
        yield {"table": name, **shape, "seconds": cost.seconds, "MB": cost.megabytes}


def real_splits() -> dict[str, list]:
    """Return the training and test rows of each split of the study `real`, by its data file."""
    config = resolve({})
    study, splits = config.studies["real"], {}
    paths = {name: f"{config.output}/data/{name}.json" for name in study.datasets}
    command = [sys.executable, "-m", "snakemake", "--cores", "1", *paths.values()]
    if not all((ROOT / path).exists() for path in paths.values()):
        subprocess.run(command, cwd=ROOT, check=True)
    for name, path in paths.items():
        y, (ratio,) = Dataset.load(ROOT / path).y, study.protocol.train_ratios
        repeats = (Split(config.seed, name, ratio, k) for k in range(study.protocol.repeats))
        splits[path] = [[part.tolist() for part in split.rows(y, True)] for split in repeats]
    return splits
