"""An output folder's results, read on demand, with the names that readers see."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from mklrepro.protocol.scores import read_rows
from mklrepro.replication.config import ReplicationConfig
from mklrepro.replication.plan import Plan
from mklrepro.report.labels import Labels

YARDSTICKS = {"majority": "Majority class", "best": "Best possible"}
_OTHER_DATA = {"language": "Language (synthetic)", "digits": "Digits"}


class Results:
    def __init__(self, config: ReplicationConfig, folder: str | Path) -> None:
        self.config, self.plan, self.folder = config, Plan(config), Path(folder)
        self.primary = config.datasets[0]
        methods = {name: entry.label or name for name, entry in config.method_settings.items()}
        datasets = {name: self._dataset_label(name) for name in config.dataset_settings}
        self.labels = Labels(methods, _OTHER_DATA | datasets, YARDSTICKS)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return read_rows(self.folder / "scores.csv")

    @property
    def primary_scores(self) -> pd.DataFrame:
        return self.scores[self.scores["dataset"] == self.primary]

    def study(self, name: str) -> pd.DataFrame:
        return read_rows(self.folder / "studies" / f"{name}.csv")

    def experiment(self, name: str) -> pd.DataFrame:
        return read_rows(self.folder / "experiments" / f"{name}.csv")

    def _dataset_label(self, name: str) -> str:
        """Synthetic data are called so, whatever their label says."""
        settings = self.config.dataset_settings[name]
        label = settings.label or name
        is_unsaid = settings.is_synthetic and "synthetic" not in label.lower()
        return f"{label} (synthetic)" if is_unsaid else label
