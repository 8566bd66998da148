from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import cost_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    caption = "CPU seconds on one thread for one fit at the chosen settings, with kernel building."
    return cost_table(results, "seconds", caption)
