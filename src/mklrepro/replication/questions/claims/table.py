from mklrepro.replication.judging.verdicts import how_judged, verdicts
from mklrepro.replication.question import CONTROLS
from mklrepro.replication.results import Results
from mklrepro.replication.showing.verdict_tables import verdict_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    claims = [judged for judged in verdicts(results) if judged.claim.source != CONTROLS]
    return verdict_table(claims, how_judged(results))
