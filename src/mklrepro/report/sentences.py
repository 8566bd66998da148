"""What was found and how large it is, in one plain sentence."""

from collections.abc import Sequence

import numpy as np

from mklrepro.report.formats import number
from mklrepro.report.rules import (
    FAILS,
    HOLDS,
    IN_PART,
    INCONCLUSIVE,
    Finding,
    Test,
    least_favourable,
    verdict,
)
from mklrepro.report.statistics import RATIO, Estimate, Wording

_OPENINGS = {
    HOLDS: ("It holds in {count} of {total} comparisons; in the closest, ", ""),
    FAILS: ("It fails in {count} of {total} comparisons; in the worst, ", ""),
    INCONCLUSIVE: ("It is open in {count} of {total} comparisons; in one, ", "Undecided: "),
}


def sentence(findings: Sequence[Finding]) -> str:
    outcome, counted = verdict(findings), _counted(findings)
    if outcome == IN_PART:
        held, failed = ([f for f in counted if f.outcome == side] for side in (HOLDS, FAILS))
        text = (
            f"It holds for {_names(held)}, but not for {_names(failed)}."
            f" In the closest case that holds, {clause(_weakest(held))}."
            f" In the worst that does not, {clause(_weakest(failed))}"
        )
    else:
        text = _tally(outcome, [test for finding in counted for test in finding.tests])
    for aside in (f for f in findings if f.part.aside):
        text += f"; by comparison, {_found(least_favourable(aside.tests).estimate)}"
    remarks = [
        f"{f.part.name} ({f.outcome})" for f in findings if not (f in counted or f.part.aside)
    ]
    remarks += [
        f"{f.part.name} ({f.outcome})"
        for f in counted
        if outcome in (IN_PART, FAILS) and f.outcome == INCONCLUSIVE
    ]
    text += f"; the verdict does not rest on {_listed(remarks)}" if remarks else ""
    return f"{text[0].upper()}{text[1:]}."


def part_sentence(finding: Finding) -> str:
    text = _tally(finding.outcome, finding.tests)
    return f"{text[0].upper()}{text[1:]}."


def deciding(findings: Sequence[Finding]) -> Test:
    """The least favourable of the comparisons that the verdict rests on."""
    return _weakest(_counted(findings))


def clause(test: Test) -> str:
    found, comparison = test.estimate, test.estimate.comparison
    text = _found(found)
    if comparison.limit is not None:
        side = "under" if comparison.below else "over"
        return f"{text}, and the claim needs {side} {comparison.limit:g}"
    if test.outcome == HOLDS and _is_slight(found):
        text += f", which is below the margin of {comparison.margin:g}"
    if test.outcome == FAILS and found.high > comparison.needs:
        text += f", so its lead, if any, is below the margin of {comparison.margin:g}"
    return text


def _is_slight(found: Estimate) -> bool:
    return found.comparison.limit is None and found.effect < found.comparison.margin


def _found(found: Estimate) -> str:
    """A loss is worded as one, unless its interval allows a lead."""
    comparison = found.comparison
    words = comparison.wording or Wording(f"{comparison.name} is", "")
    is_turned = bool(words.opposite) and found.effect < 0 and not found.high > 0
    after = words.opposite if is_turned else words.after
    text = f"{words.before} {_size(found, is_turned)} {after}".strip()
    units = "tables" if comparison.ranked else "repeats"
    if found.is_calculation:
        return f"{text} (the same in all {found.repeats} {units})"
    if np.isnan(found.low):
        return f"{text} (a test needs {comparison.fewest} {units})"
    low, high = map(number, (-found.high, -found.low) if is_turned else (found.low, found.high))
    if comparison.at_least == comparison.at_most:
        return f"{text} (95% interval {low} to {high})"
    end = f"from {low}" if comparison.at_least != is_turned else f"up to {high}"
    return f"{text} (95% interval {end}, as some fits were stopped)"


def _size(found: Estimate, is_turned: bool) -> str:
    comparison = found.comparison
    effect = abs(found.effect) if is_turned else found.effect
    size = number(round(effect, 2) if comparison.unit == "points" else effect)
    if comparison.at_least != comparison.at_most:
        size = f"{'at least' if comparison.at_least != is_turned else 'at most'} {size}"
    if comparison.unit == RATIO:
        return f"{size} times"
    return size if comparison.wording else f"{size} {comparison.unit}"


def _tally(outcome: str, tests: list[Test]) -> str:
    several, single = _OPENINGS[outcome]
    count = sum(test.outcome == outcome for test in tests)
    opening = several.format(count=count, total=len(tests)) if len(tests) > 1 else single
    text = opening + clause(least_favourable(tests))
    held = [test.estimate for test in tests if test.outcome == HOLDS]
    if held and outcome != HOLDS:
        text += f"; it holds in {len(held)}"
        text += ", by less than the margin" if all(map(_is_slight, held)) else ""
    return text


def _counted(findings: Sequence[Finding]) -> list[Finding]:
    """Without the asides, and without the alternatives that a better one makes needless."""
    order = [HOLDS, INCONCLUSIVE, FAILS]

    def is_needless(finding: Finding) -> bool:
        rivals = [f for f in findings if f.part.alternative == finding.part.alternative]
        best = min((f.outcome for f in rivals), key=order.index)
        return bool(finding.part.alternative) and finding.outcome != best

    return [f for f in findings if not (f.part.aside or is_needless(f))]


def _weakest(findings: Sequence[Finding]) -> Test:
    return least_favourable(test for finding in findings for test in finding.tests)


def _names(findings: Sequence[Finding]) -> str:
    return _listed([finding.part.name for finding in findings])


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
