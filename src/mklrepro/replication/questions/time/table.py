from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import cost_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    caption = "CPU seconds on one thread for one fit at the chosen settings, with kernel building."
    if solves := results.scores["svm_solves"].sum():
        caption += (
            f" In {results.scores['svm_fallbacks'].sum():,.0f} of the {solves:,.0f} SVM solves"
            " inside the published algorithms, the interior point took over."
        )
    return cost_table(results, "seconds", caption)
