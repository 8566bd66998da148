"""What the catalogue knows of a question. Imports nothing heavy.

A question is a folder in `questions`. Its `__init__.py` holds a `Question`, and it has any of:

    run.py      run(job) yields the rows of experiments/NAME.csv
    judge.py    judge(results) yields the `Evidence` for its claims, which gives figures/claim_ID
    table.py    table(results) returns tables/NAME
    plot.py     plot(results) returns figures/NAME; its docstring is the caption

Of these, only an edit to `run.py` reruns the experiment.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple

from mklrepro.protocol.jobs import Method
from mklrepro.protocol.settings import Section

PAPER = "Random-kernel MKL (Sun and Feng, 2016)"
POST = "The kernel averaged perceptron"
CONTROLS = "Controls"
TABLES = "The tables"
# The post gives no numbers, so its words get these ratios.
NEGLIGIBLE = 1.2  # "No time to speak of", "does not help" and "only in proportion".
MUCH = 2.0  # "Far fewer" and "much faster".

Part = Literal["run", "judge", "table", "plot"]


class Claim(NamedTuple):
    """In `text`, {proposed} stands for the label of the proposed method."""

    id: str
    source: str
    short: str
    text: str
    test: str

    @property
    def figure(self) -> str:
        return f"claim_{self.id}"


@dataclass(frozen=True, kw_only=True)
class Question:
    name: str
    section: str | None
    """Its heading on the page."""
    claims: Sequence[Claim] = ()
    picks: Callable[[list[Method]], list[Method]] | None = None
    """Its methods among those of the main study. With none, the question is left out."""
    study: str | None = None
    """It is built with the target of that study, and not with the default one."""
    for_risk: bool = False
    """It is built only where the config's `report` is `risk`."""
    needs_cohorts: bool = False
    """It is left out where there are no fresh cohorts, as on real data."""
    limit: str | None = None
    """A sentence for the page's list of limits."""

    # The rest is for a question with an experiment.
    settings: type[Section] | None = None
    """The type of `experiment_settings.NAME`, with its defaults."""
    keys: Sequence[str] = ()
    """The columns that tell two rows apart."""
    timings: Sequence[str] = ()
    """The columns that depend on the machine. All others must reproduce."""
    learners: Sequence[str] = ()
    """Names from `method_settings` that it fits, whether the main study does or not."""
    refits: Literal["main", "confirming"] | None = None
    """It fits its methods on the rows of that run, and MKL at the C that was chosen there."""
    downloads: Sequence[str] = ()
    """The public files that it reads."""
    code: Sequence[str] = ()
    """Further files or folders of the package that `run.py` uses."""

    @property
    def folder(self) -> str:
        return f"replication/questions/{self.name}"

    def has(self, part: Part) -> bool:
        return (Path(__file__).parents[1] / self.folder / f"{part}.py").exists()

    def load(self, part: Part) -> Callable[..., Any]:
        return getattr(import_module(f"{__package__}.questions.{self.name}.{part}"), part)


def every_mkl(methods: list[Method]) -> list[Method]:
    return [method for method in methods if method.is_mkl]


def every_sparse_mkl(methods: list[Method]) -> list[Method]:
    return [method for method in methods if method.is_sparse_mkl]


def first_sparse_mkl(methods: list[Method]) -> list[Method]:
    return every_sparse_mkl(methods)[:1]
