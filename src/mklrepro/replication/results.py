"""An output folder's results, read on demand, with the names that readers see."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from mklrepro.data.dataset import Dataset
from mklrepro.protocol.scores import SWEPT, read_rows, read_scores
from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.config import ReplicationConfig
from mklrepro.replication.plan import COHORTS, Plan, Run
from mklrepro.report.labels import Labels

YARDSTICKS = {"majority": "Majority class", "best": "Best possible"}
_OTHER_DATA = {"language": "Language (synthetic)", "digits": "Digits"}


class Results:
    def __init__(
        self, config: ReplicationConfig, folder: str | Path, studies: Sequence[str] = ()
    ) -> None:
        """`studies` are those that have been built."""
        self.config, self.plan, self.folder = config, Plan(config), Path(folder)
        self.primary, self.studies = config.datasets[0], studies
        run = self.plan.confirming
        methods = {name: run.label(name) for name in run.config.method_settings}
        datasets = {name: self._dataset_label(name) for name in config.dataset_settings}
        for count in config.settings_of("size").dimensions:
            datasets[f"gaussian_{count}"] = f"Gaussian, {count} columns (synthetic)"
        self.labels = Labels(methods, _OTHER_DATA | datasets, YARDSTICKS)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return read_scores(self.folder / "scores.csv")

    @property
    def primary_scores(self) -> pd.DataFrame:
        return self.scores[self.scores["dataset"] == self.primary]

    @cached_property
    def confirming_scores(self) -> pd.DataFrame:
        return self.study(COHORTS) if self.plan.cohorts else self.primary_scores

    def study(self, name: str) -> pd.DataFrame:
        return read_scores(self.folder / "studies" / f"{name}.csv")

    def scores_of(self, run: Run) -> pd.DataFrame:
        """A study's rows, or those of one point of its sweep."""
        rows = self.study(run.name.partition("@")[0])
        return rows[rows[SWEPT] == run.swept] if run.swept else rows

    def experiment(self, name: str) -> pd.DataFrame:
        return read_rows(self.folder / "experiments" / f"{name}.csv", QUESTIONS[name].keys)

    @cached_property
    def data(self) -> Dataset:
        return Dataset.load(self.folder / "data" / f"{self.primary}.json")

    def _dataset_label(self, name: str) -> str:
        """Synthetic data are called so, whatever their label says."""
        settings = self.config.dataset_settings[name]
        label = settings.label or name
        is_unsaid = settings.is_synthetic and "synthetic" not in label.lower()
        return f"{label} (synthetic)" if is_unsaid else label
