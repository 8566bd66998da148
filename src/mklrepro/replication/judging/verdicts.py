"""Every claim and control that the plan can judge, with its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mklrepro.protocol.samples import NEW_PATIENTS
from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.question import Claim, Question
from mklrepro.replication.results import Results
from mklrepro.report import rules, sentences
from mklrepro.report.rules import Finding


@dataclass
class Judged:
    """`findings` are from the independent repeats, and `source_findings` from the source's."""

    question: str
    claim: Claim
    variant: str
    note: str
    findings: list[Finding]
    source_findings: list[Finding]

    @property
    def verdict(self) -> str:
        return rules.verdict(self.findings)

    @property
    def sentence(self) -> str:
        return sentences.sentence(self.findings)

    @property
    def as_source(self) -> str:
        return rules.verdict(self.source_findings, by_means=True)

    @property
    def source_counts(self) -> str:
        found = [t.estimate for f in self.source_findings if not f.part.aside for t in f.tests]
        ahead, wins = sum(e.is_ahead for e in found), sum(e.wins for e in found)
        total = sum(e.repeats for e in found)
        averages, pairs = (
            ("medians", "tables") if found[0].comparison.ranked else ("means", "repeats")
        )
        counts = f"{ahead} of {len(found)} {averages} and {wins:,} of {total:,} paired {pairs}"
        return f"{counts} are on its side"


def verdicts(results: Results, studies: Sequence[str] = ()) -> list[Judged]:
    """Those of the default target and of `studies`, in the order of their ids: A9 before A10."""
    plan = results.plan
    questions = [*plan.questions, *(q for study in studies for q in plan.questions_of(study))]
    found = [judged for question in questions for judged in verdicts_on(question, results)]
    return sorted(found, key=lambda j: (j.claim.id[0], len(j.claim.id), j.claim.id))


def how_judged(results: Results) -> str:
    run, data = results.plan.confirming, results.labels.dataset(results.primary)
    if run.is_fresh(results.primary):
        basis = (
            f"A1 to A5 rest on {run.config.repeats(results.primary)} fresh cohorts of {data}, with"
            f" the expected accuracy on {NEW_PATIENTS:,} new patients."
        )
    else:
        basis = (
            f"A1 to A5 rest on splits of {data}. Intervals of accuracy allow for their overlap"
            " (Nadeau and Bengio); those of times and counts speak of this table alone."
        )
    return (
        "A comparison holds if its 95% interval lies on the claim's side. Otherwise it fails if,"
        " after Holm's correction, it rules out a lead of the margin: 1 point, 1 kernel or"
        " indicator, or a ratio of 1.2. Where a claim names a size, the interval must exclude that."
        " SimpleMKL and group-Lasso MKL count once, unless each runs its own solver. A part holds"
        " if all its comparisons do, and fails if one does. A claim whose parts disagree holds in"
        f" part. {basis}"
    )


def verdicts_on(question: Question, results: Results) -> Iterator[Judged]:
    proposed = results.labels.method(results.plan.main.proposed or "")
    for evidence in question.load("judge")(results) if question.claims else []:
        if findings := rules.find(evidence.parts):
            claim = evidence.claim._replace(
                text=evidence.claim.text.replace("{proposed}", proposed)
            )
            variant = VARIANTS.get(evidence.variant, evidence.variant)
            source = rules.find(evidence.as_source) or findings
            yield Judged(question.name, claim, variant, evidence.note, findings, source)
