"""From comparisons to the outcome of a part, and from parts to the verdict on a claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mklrepro.report.statistics import LEVEL, Comparison, Estimate, estimate, holm

HOLDS, IN_PART, FAILS, INCONCLUSIVE = "holds", "holds in part", "does not hold", "inconclusive"


class Part(NamedTuple):
    """One of the things that a claim says, on one kind of data.

    Of the parts with the same `alternative`, one is enough. An `aside` is shown, and not counted.
    """

    name: str
    comparisons: Sequence[Comparison]
    alternative: str | None = None
    aside: bool = False


class Test(NamedTuple):
    """`p` is for a lead if the comparison holds, and else, after Holm, for falling short."""

    estimate: Estimate
    outcome: str
    p: float


@dataclass(eq=False)
class Finding:
    part: Part
    tests: list[Test]

    @property
    def outcome(self) -> str:
        return _all_of(test.outcome for test in self.tests)

    @property
    def by_means(self) -> str:
        return HOLDS if all(test.estimate.is_ahead for test in self.tests) else FAILS


def find(parts: Iterable[Part]) -> list[Finding]:
    """A part with nothing to compare, as when a rival is not run, is left out."""
    parts = [part for part in parts if part.comparisons]
    alternatives = [part.alternative for part in parts]
    return [
        Finding(part, _tests(part, alternatives.count(part.alternative) if part.alternative else 1))
        for part in parts
    ]


def verdict(findings: Sequence[Finding], by_means: bool = False) -> str:
    groups: dict[str, set[str]] = {}
    for finding in findings:
        if not finding.part.aside:
            group = groups.setdefault(finding.part.alternative or finding.part.name, set())
            group.add(finding.by_means if by_means else finding.outcome)
    outcomes = {_one_of(group) for group in groups.values()}
    return IN_PART if {HOLDS, FAILS} <= outcomes else _all_of(outcomes)


def least_favourable(tests: Iterable[Test]) -> Test:
    """The largest failure, or else the smallest lead."""
    order = [FAILS, INCONCLUSIVE, HOLDS]
    return min(tests, key=lambda test: (order.index(test.outcome), test.estimate.lead))


def _tests(part: Part, chances: int) -> list[Test]:
    """All must hold, which needs no correction. Any may fail, and any alternative may hold."""
    estimates = [estimate(comparison) for comparison in part.comparisons]
    short = holm(np.array([found.p(found.t_short) for found in estimates]))
    tests = []
    for found, p in zip(estimates, short, strict=True):
        outcome = FAILS if p < LEVEL else INCONCLUSIVE
        if (p_lead := chances * found.p(found.t_lead)) < LEVEL:
            outcome, p = HOLDS, p_lead
        tests.append(Test(found, outcome, np.nan if np.isnan(found.low) else float(p)))
    return tests


def _all_of(outcomes: Iterable[str]) -> str:
    found = set(outcomes)
    return FAILS if FAILS in found else HOLDS if found == {HOLDS} else INCONCLUSIVE


def _one_of(outcomes: set[str]) -> str:
    return HOLDS if HOLDS in outcomes else FAILS if outcomes == {FAILS} else INCONCLUSIVE
