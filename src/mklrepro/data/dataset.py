"""A labelled table, and the file in which it passes from one job to the next."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.errors import damaged
from mklrepro.files import read_json, write_json


@dataclass(frozen=True)
class Dataset:
    """`y` holds class numbers; of two classes, 1 is the positive one.

    Only synthetic data know `probability` (of class 1) and the `informative` columns. Only a
    user's table has the names of its `classes`, and `groups` of rows that must stay together.
    """

    X: pd.DataFrame
    y: np.ndarray
    probability: np.ndarray | None = None
    informative: list[str] | None = None
    classes: list[str] | None = None
    groups: np.ndarray | None = None

    @property
    def class_names(self) -> list[str]:
        return self.classes or [str(k) for k in range(self.y.max() + 1)]

    def take(self, rows: np.ndarray) -> "Dataset":
        probability, groups = (a if a is None else a[rows] for a in (self.probability, self.groups))
        X, y = self.X.iloc[rows], self.y[rows]
        return replace(self, X=X, y=y, probability=probability, groups=groups)

    def save(self, path: str | Path) -> None:
        columns = {
            name: {
                "values": column.cat.codes.tolist(),
                "categories": column.cat.categories.tolist(),
                "ordered": bool(column.cat.ordered),
            }
            if column.dtype == "category"
            else {"values": column.tolist()}
            for name, column in self.X.items()
        }
        probability = None if self.probability is None else self.probability.tolist()
        truth = {"probability": probability, "informative": self.informative}
        own = {"classes": self.classes, "groups": self.groups} if self.classes else {}
        write_json(path, {"columns": columns, "y": self.y.tolist(), **truth, **own})

    @classmethod
    def load(cls, path: str | Path) -> "Dataset":
        try:
            return cls._of(read_json(path))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise damaged(path, "it holds no data set") from None

    @classmethod
    def _of(cls, stored: dict[str, Any]) -> "Dataset":
        columns = {
            name: pd.Categorical.from_codes(c["values"], c["categories"], c["ordered"])
            if "categories" in c
            else c["values"]
            for name, c in stored["columns"].items()
        }
        probability, groups = (
            stored.get(key) and np.array(stored[key]) for key in ("probability", "groups")
        )
        X, y = pd.DataFrame(columns), np.array(stored["y"])
        return cls(X, y, probability, stored["informative"], stored.get("classes"), groups)
