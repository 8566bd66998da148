import pandas as pd

from mklrepro.replication.judging.verdicts import verdicts
from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import tests_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    rows = [
        {"id": judged.claim.id, "variant": judged.variant, **test}
        for judged in verdicts(results)
        for test in judged.tests.to_dict("records")
    ]
    columns = {"id": "Id", "comparison": "Comparison", "interval": "Effect (95% interval)"}
    columns |= {"needs": "Needs", "p_holm": "p (Holm)", "outcome": "Outcome"}
    return tests_table(pd.DataFrame(rows), columns, "Every comparison behind the verdicts.")
