from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    caption = (
        "Other synthetic scenarios. Recall is the share of the informative indicators that a method"
        " selects; precision is the share of its selection that is informative."
    )
    return study_table(results, "scenarios", caption, recall="recall %", precision="precision %")
