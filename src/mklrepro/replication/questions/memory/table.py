from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import cost_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    caption = "Peak MB of one fit, above a fresh process's idle level."
    return cost_table(results, "megabytes", caption)
