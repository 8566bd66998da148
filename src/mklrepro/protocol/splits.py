"""Seeds, splits and folds. Each derives from the identity of its split, and from nothing else."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from mklrepro.protocol.config import Procedure


def seed_for(*identity: object) -> int:
    return int.from_bytes(hashlib.sha256("/".join(map(str, identity)).encode()).digest()[:4])


@dataclass(frozen=True)
class Split:
    """One split of one data set. Every method sees the same rows and folds in it."""

    seed: int
    dataset: str
    ratio: float
    repeat: int

    def seed_for(self, *purpose: object) -> int:
        return seed_for(self.seed, self.dataset, self.ratio, self.repeat, *purpose)

    def model_seed(self, draw: int) -> int:
        return self.seed_for("model", draw)

    def rows(self, y: np.ndarray, stratify: bool) -> list[np.ndarray]:
        """The training rows, and the test rows."""
        return train_test_split(
            np.arange(len(y)),
            train_size=round(self.ratio * len(y)),
            stratify=y if stratify else None,
            random_state=self.seed_for("split"),
        )

    def folds(self, procedure: Procedure) -> Any:
        splitter = StratifiedKFold if procedure.stratify else KFold
        return splitter(procedure.folds, shuffle=True, random_state=self.seed_for("folds"))
