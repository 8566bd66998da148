"""Load the downloaded UCI data sets. docs/stand-ins.md credits their makers."""

from pathlib import Path

import pandas as pd

from mklrepro.data.dataset import Dataset
from mklrepro.data.downloads import require_checksum
from mklrepro.reading.labelled import read_labelled


def load_public(name: str, path: str | Path) -> Dataset:
    require_checksum(name, Path(path).read_bytes(), str(path))
    if name == "lymphography":
        classes = ["malign_lymph", "metastases"]
        return read_labelled(path, "Class", positive="metastases", classes=classes)[0]
    table = pd.read_csv(path, header=None, skipinitialspace=True)
    X = table.iloc[:, :-1].astype(float).rename(columns=lambda j: f"x{j + 1}")
    return Dataset(X, pd.factorize(table.iloc[:, -1], sort=True)[0])
