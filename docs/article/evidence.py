"""The numbers of the article. Each call states its finding, and fails if the results deny it."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from mklrepro.files import read_json
from mklrepro.replication.config import resolve
from mklrepro.replication.judging.rules import Test
from mklrepro.replication.judging.verdicts import Judged, judge, overall
from mklrepro.replication.plan import Plan
from mklrepro.replication.results import Results


class FalseFindingError(Exception):
    """The text states something that the results do not show."""


def require(is_true: bool, finding: str) -> str:
    """Return no text, or raise if the finding is false."""
    if not is_true:
        raise FalseFindingError(finding)
    return ""


def number(value: float, decimals: int = 1) -> str:
    """Return the number with a true minus sign, which zero does not get."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


class Folder:
    """A committed output folder, with these studies' verdicts judged anew from its scores."""

    def __init__(self, path: Path, *studies: str) -> None:
        self.path = path
        self.provenance = read_json(path / "provenance.json")
        self.results = Results(resolve(self.provenance["config"]), path)
        plan = Plan(self.results.config)
        questions = [question for study in studies for question in plan.questions(study)]
        self._judged = [each for question in questions for each in judge(question, self.results)]

    def verdict(self, claim: str, stated: str, **where: str) -> str:
        """Return the `stated` verdict, which is on all data unless `where` narrows it."""
        found = self._on(claim, **where)
        verdict = found[0].verdict if len(found) == 1 else overall(found)
        require(verdict == stated, f"{claim} {where}: {verdict!r}, not {stated!r}.")
        return stated

    def effect(self, claim: str, name: str, standing: str, decimals: int = 1, **where: str) -> str:
        """Return the size of the one comparison of that name, with its 95% interval."""
        (test,) = self._tests(claim, name, standing, **where)
        found = test.estimate
        low, effect, high = _sizes([found.low, found.effect, found.high], standing, decimals)
        return f"{effect} ({low} to {high})"

    def span(self, claim: str, name: str, standings: str, decimals: int = 1, **where: str) -> str:
        """Return the least and the greatest size among the comparisons of that name."""
        effects = [test.estimate.effect for test in self._tests(claim, name, standings, **where)]
        ends = _sizes([min(effects), max(effects)], standings, decimals)
        return " to ".join(dict.fromkeys(ends))

    def within(self, claim: str, size: float, **where: str) -> str:
        """Return no text, for level comparisons whose intervals end within ±`size`."""
        for test in self._tests(claim, "", "level", **where):
            found = test.estimate
            require(-size < found.low and found.high < size, f"{claim} is not within {size}.")
        return ""

    def check(self, claim: str, name: str, standings: str, **where: str) -> str:
        """Return no text, for a finding that is stated without a number."""
        self._tests(claim, name, standings, **where)
        return ""

    def rows(self, file: str, query: str = "") -> pd.DataFrame:
        """Return the rows of one of the folder's CSV files that meet the query."""
        rows = pd.read_csv(self.path / file)
        return rows.query(query) if query else rows

    def _on(self, claim: str, study: str = "", reading: str = "", data: str = "") -> list[Judged]:
        """Return the claim's verdicts that count, or those of a `reading`, or on other `data`."""
        found = [
            each
            for each in self._judged
            if each.claim.id == claim
            and study in ("", each.study)
            and (re.search(reading, each.variant) if reading else each.counts)
            and (
                re.search(data, f"{each.dataset} {each.swept}") if data else not each.is_supporting
            )
        ]
        require(bool(found), f"{claim} has no verdict for {study=}, {reading=} and {data=}.")
        return found

    def _tests(
        self, claim: str, name: str, standings: str, study: str = "main", **where: Any
    ) -> list[Test]:
        """Return the tests whose names match, and require that each has one of the standings."""
        tests = [
            test
            for each in self._on(claim, study, **where)
            for finding in each.findings
            for test in finding.tests
            if re.search(name, test.estimate.comparison.name)
        ]
        require(bool(tests), f"{claim} has no comparison {name!r}.")
        for test in tests:
            said = f"{claim}, {test.estimate.comparison.name}: {test.standing}, not {standings}."
            require(test.standing in standings.split(), said)
        return tests


def _sizes(values: list[float], standings: str, decimals: int) -> list[str]:
    """Return the rising values as text. A loss has no sign, since its sentence says "behind"."""
    if standings == "behind" and values[0] < 0:
        values = [-value for value in reversed(values)]
    return [number(value, decimals) for value in values]
