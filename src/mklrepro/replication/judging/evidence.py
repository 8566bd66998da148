"""What a question's `judge` yields, and the pairing of repeats that it rests on."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from mklrepro.replication.plan import Run
from mklrepro.replication.question import Claim
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording

_DATA_NAMES = {"language": "synthetic text", "lymph_nodes": "synthetic lymph nodes"}


class Evidence(NamedTuple):
    """One verdict's parts. With nothing to compare, as when a rival is not run, there is none.

    `as_source` has the same parts on the source's own protocol, if that is another.
    """

    claim: Claim
    parts: Sequence[Part]
    variant: str = ""
    as_source: Sequence[Part] = ()
    note: str = ""


class Pair(NamedTuple):
    """The proposed method's values and a baseline's, by repeat. `overlap` is for test scores."""

    proposed: str
    baseline: str
    ratio: float
    ours: pd.Series
    theirs: pd.Series
    overlap: float

    @property
    def name(self) -> str:
        return f"{self.baseline}, {self.ratio:.0%} to train"

    @property
    def setting(self) -> str:
        return f"with {self.ratio:.0%} to train"


Rule = Callable[[Run, pd.DataFrame], Sequence[Part]]


def in_both_tiers(claim: Claim, rule: Rule, results: Results, variant: str = "") -> Evidence:
    """The rule on the independent repeats, and on the splits of the one data set."""
    parts = rule(results.plan.confirming, results.confirming_scores)
    return Evidence(claim, parts, variant, rule(results.plan.main, results.primary_scores))


def rivals(run: Run, rows: pd.DataFrame, own_solvers: bool = False) -> list[str]:
    """The baselines that `rows` set against the proposed method.

    Twins are one model, and count once, unless each runs its own solver.
    """
    present = set(rows["method"])
    names = [name for name in run.baselines if name in present and run.proposed in present]
    return [name for name in names if own_solvers or run.twin(name) not in names]


def pairs(run: Run, rows: pd.DataFrame, column: str, own_solvers: bool = False) -> Iterator[Pair]:
    """One for each ratio and baseline. The rows are of one data set."""
    for ratio, part in rows.groupby("train_ratio"):
        values = part.pivot(index="repeat", columns="method", values=column)
        overlap = run.overlap(part["dataset"].iloc[0], ratio)
        for name in rivals(run, rows, own_solvers):
            labels = run.label(run.proposed), run.label(name)
            yield Pair(*labels, ratio, values[run.proposed], values[name], overlap)


def cost_rule(unit: str, variant: str, word: str, floor: float) -> Rule:
    """Each baseline's cost over the proposed method's. A probe cannot resolve less than `floor`."""

    def rule(run: Run, rows: pd.DataFrame) -> list[Part]:
        own_solvers, ratios = variant == "published", []
        rows = rows if own_solvers else only_mkl(run, rows)
        columns = (f"{unit}_{variant}", f"stopped_{variant}")
        both = (pairs(run, rows, column, own_solvers) for column in columns)
        for pair, stopped in zip(*both, strict=True):
            words = f"the {word} of {pair.proposed} {pair.setting}"
            comparison = Comparison(
                f"{word} of {pair.name}",
                pair.theirs.clip(floor) / pair.ours.clip(floor),
                RATIO,
                at_least=stopped.theirs.any(),
                at_most=stopped.ours.any(),
                wording=Wording(f"{pair.baseline} needs", words),
            )
            ratios.append(comparison)
        return [Part(word, ratios)]

    return rule


def only_mkl(run: Run, rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["method"].isin([m.name for m in run.methods.values() if m.is_mkl])]


def each_dataset(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, float]]:
    """Its name, rows and overlap. Each repeat draws synthetic data anew, but splits the digits."""
    for name, part in rows.groupby("dataset", sort=False):
        label = re.sub(r"gaussian_(\d+)", r"\1 synthetic Gaussian columns", name)
        yield _DATA_NAMES.get(name, label), part, 3 / 7 if name == "digits" else 0


def by_repeat(
    rows: pd.DataFrame, column: str, across: str = "method", how: str = "mean"
) -> pd.DataFrame:
    return rows.groupby(["repeat", across])[column].agg(how).unstack()
