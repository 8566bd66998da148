"""Load the downloaded public data. docs/public-data.md credits its makers."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from mklrepro.data.dataset import Dataset
from mklrepro.data.downloads import require_checksum
from mklrepro.data.public_files import TABLES

_SMALLEST_CLASS = 5


def load_public(name: str, path: str | Path) -> Dataset:
    """One table, with two classes. A class of fewer than five rows is left out."""
    require_checksum(name, content := Path(path).read_bytes(), str(path))
    spec = TABLES[name]
    table = pd.read_csv(path, header=None, comment="@", na_values="?", skipinitialspace=True)
    labels = table.pop(table.columns[spec.label]).astype(str).str.strip()
    kept = labels.map(labels.value_counts()) >= _SMALLEST_CLASS
    names = re.findall(r"(?im)^@attribute (\S+)", content.decode())
    columns = {}
    for j, (_, values) in enumerate(table[kept].reset_index(drop=True).items()):
        is_nominal = j in spec.nominal or not is_numeric_dtype(values)
        columns[names[j] if names else f"x{j + 1}"] = (
            values.astype("string").astype("category") if is_nominal else values.astype(float)
        )
    return Dataset(pd.DataFrame(columns), labels[kept].isin(spec.positive).to_numpy(int))


def load_view(name: str, path: str | Path) -> tuple[np.ndarray, np.ndarray]:
    """One description of the digits, and the digit in each row."""
    require_checksum(name, Path(path).read_bytes(), str(path))
    rows = pd.read_csv(path).to_numpy()
    return rows[:, :-1], rows[:, -1].astype(int)
