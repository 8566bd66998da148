from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    return study_table(results, "choices", "Each open choice made otherwise, one at a time.")
