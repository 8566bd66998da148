from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    return study_table(results, "real", "Public data sets from the UCI repository.")
