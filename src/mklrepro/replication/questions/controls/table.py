from mklrepro.replication.judging.verdicts import verdicts
from mklrepro.replication.question import CONTROLS
from mklrepro.replication.results import Results
from mklrepro.replication.showing.verdict_tables import verdict_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    controls = [judged for judged in verdicts(results) if judged.claim.source == CONTROLS]
    return verdict_table(controls, "Controls, judged as the claims are. Each must hold.")
