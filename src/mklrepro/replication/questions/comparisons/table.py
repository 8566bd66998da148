from collections.abc import Iterator

from mklrepro.replication.judging.verdicts import Judged, verdicts
from mklrepro.replication.results import Results
from mklrepro.replication.showing.verdict_tables import test_columns, tests_table
from mklrepro.report.formats import Table, number


def table(results: Results) -> Table:
    rows = [row for judged in verdicts(results) for row in _rows(judged)]
    columns = {"id": "Id", "comparison": "Comparison", "interval": "Effect (95% interval)"}
    columns |= {"needs": "Needs", "repeats": "Repeats", "p_holm": "p", "outcome": "Outcome"}
    caption = (
        "Every comparison behind the verdicts. Where it holds, p is for a lead; elsewhere it is for"
        " falling short of the margin, after Holm's correction. The last column has the mean and"
        " the wins on the source's protocol: for A1 to A4, the splits of one data set."
    )
    return tests_table(rows, columns | {"as_source": "As the source judged"}, caption)


def _rows(judged: Judged) -> Iterator[dict]:
    source = [test.estimate for finding in judged.source_findings for test in finding.tests]
    by_name = {found.comparison.name: found for found in source}
    for finding in judged.findings:
        for test in finding.tests:
            theirs = by_name[test.estimate.comparison.name]
            yield {
                "id": judged.claim.id,
                "variant": judged.variant,
                **test_columns(test),
                "t": test.estimate.t_lead,
                "p": test.estimate.p(abs(test.estimate.t_lead)) if test.p >= 0 else test.p,
                "outcome": test.outcome,
                "part": finding.part.name,
                "margin": test.estimate.comparison.margin,
                "wins": test.estimate.wins,
                "as_source": f"{number(theirs.effect)}, {theirs.wins} of {theirs.repeats}",
            }
