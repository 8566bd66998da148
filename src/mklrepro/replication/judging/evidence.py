"""What a question's `judge` yields, and the pairing of repeats that it rests on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd

from mklrepro.replication.plan import Run
from mklrepro.replication.question import Claim
from mklrepro.report.statistics import Comparison

_DATA_NAMES = {"language": "synthetic language", "lymph_nodes": "synthetic lymph nodes"}


class Evidence(NamedTuple):
    """One verdict's comparisons. With none, as when a rival is not run, there is no verdict."""

    claim: Claim
    comparisons: Iterable[Comparison]
    variant: str = ""


class Pair(NamedTuple):
    """The proposed method's values and a baseline's, by repeat."""

    name: str
    ours: pd.Series
    theirs: pd.Series
    overlap: float


def rivals(run: Run, rows: pd.DataFrame) -> list[tuple[str, str]]:
    """The names and labels of the baselines that `rows` set against the proposed method."""
    present = set(rows["method"])
    names = [name for name in run.baselines if name in present and run.proposed in present]
    return [(name, run.config.method_settings[name].label or name) for name in names]


def pairs(run: Run, rows: pd.DataFrame, column: str) -> Iterator[Pair]:
    """One for each ratio and baseline."""
    for ratio, part in rows.groupby("train_ratio"):
        values = part.pivot(index="repeat", columns="method", values=column)
        for baseline, label in rivals(run, rows):
            name = f"{label}, {ratio:.0%} to train"
            yield Pair(name, values[run.proposed], values[baseline], (1 - ratio) / ratio)


def cost_ratios(
    run: Run, rows: pd.DataFrame, column: str, word: str, floor: float
) -> list[Comparison]:
    """Each baseline's cost over the proposed method's. A probe cannot resolve less than `floor`."""
    if column.endswith("engineered"):
        rows = only_mkl(run, rows)
    return [
        Comparison(
            f"{word} of {name}", theirs.clip(floor) / ours.clip(floor), "×", 1, False, overlap
        )
        for name, ours, theirs, overlap in pairs(run, rows, column)
    ]


def only_mkl(run: Run, rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["method"].isin([m.name for m in run.methods.values() if m.is_mkl])]


def each_dataset(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, float]]:
    """Its name, rows and overlap. Each repeat draws synthetic data anew, but splits the digits."""
    for name, part in rows.groupby("dataset", sort=False):
        yield _DATA_NAMES.get(name, name), part, 3 / 7 if name == "digits" else 0


def by_repeat(
    rows: pd.DataFrame, column: str, across: str = "method", how: str = "mean"
) -> pd.DataFrame:
    return rows.groupby(["repeat", across])[column].agg(how).unstack()
