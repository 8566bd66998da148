from mklrepro.replication.judging.verdicts import verdicts
from mklrepro.replication.results import Results
from mklrepro.replication.showing.verdict_tables import tests_table
from mklrepro.report.formats import Table
from mklrepro.report.sentences import part_sentence


def table(results: Results) -> Table:
    rows = [
        {
            "id": judged.claim.id,
            "variant": judged.variant,
            "part": finding.part.name,
            "outcome": finding.outcome,
            "sentence": part_sentence(finding),
        }
        for judged in verdicts(results)
        for finding in judged.findings
    ]
    columns = {"id": "Id", "part": "Part", "outcome": "Outcome", "sentence": "What was found"}
    return tests_table(rows, columns, "Each thing that a claim says, on each kind of data.")
