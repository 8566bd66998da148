import pandas as pd

from mklrepro.replication.judging.verdicts import how_judged, verdicts
from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import tests_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    """One row per verdict, with its least favourable comparison."""
    rows = [
        {
            "id": judged.claim.id,
            "variant": judged.variant,
            "claim": judged.claim.text,
            "test": judged.claim.test,
            **judged.least_favourable.drop(["t", "p", "outcome"]),
            "verdict": judged.verdict,
        }
        for judged in verdicts(results)
    ]
    columns = {"id": "Id", "verdict": "Verdict", "claim": "Claim", "test": "Test"}
    columns |= {"comparison": "Least favourable comparison", "interval": "Effect (95% interval)"}
    return tests_table(pd.DataFrame(rows), columns, how_judged(results))
