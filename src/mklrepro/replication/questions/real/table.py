from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    caption = "Each real table on its own."
    table = study_table(results, "real", caption, judged=False, auc="AUC %")
    # One small table decides little, so its own verdicts stand in the CSV file alone.
    table.data = study_table(results, "real", caption, auc="AUC %").data
    return table
