from mklrepro.replication.plan import COHORTS
from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    best = results.study(COHORTS)["best_accuracy"].mean()
    caption = f"The rows behind the verdicts. The best possible accuracy is {best:.1%}."
    return study_table(results, COHORTS, caption, judged=False)
