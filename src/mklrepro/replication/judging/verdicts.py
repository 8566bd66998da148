"""Every claim that the plan can judge, with its verdict."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.question import Claim
from mklrepro.replication.results import Results
from mklrepro.report.statistics import judge


@dataclass
class Judged:
    """`tests` has one row per comparison."""

    question: str
    claim: Claim
    variant: str
    verdict: str
    tests: pd.DataFrame

    @property
    def least_favourable(self) -> pd.Series:
        return self.tests.loc[self.tests["t"].idxmin()]


def verdicts(results: Results) -> list[Judged]:
    """In the order of the claims' ids, with A9 before A10."""
    return sorted(_judged(results), key=lambda j: (j.claim.id[0], len(j.claim.id), j.claim.id))


def how_judged(results: Results) -> str:
    return (
        "A claim holds if every one of its comparisons is significant in its favour, and does not"
        " hold if any is significant against it. Paired t-tests at 5%, corrected for overlapping"
        " splits (Nadeau and Bengio) and for the comparisons within a claim (Holm). The intervals"
        " have the first correction alone. A1 to A5 are on"
        f" {results.labels.dataset(results.primary)}."
    )


def _judged(results: Results) -> Iterator[Judged]:
    proposed = results.labels.method(results.plan.main.proposed or "")
    for question in results.plan.questions:
        for evidence in question.load("judge")(results) if question.claims else []:
            if comparisons := list(evidence.comparisons):
                text = evidence.claim.text.replace("{proposed}", proposed)
                variant = VARIANTS.get(evidence.variant, evidence.variant)
                claim = evidence.claim._replace(text=text)
                yield Judged(question.name, claim, variant, *judge(comparisons))
