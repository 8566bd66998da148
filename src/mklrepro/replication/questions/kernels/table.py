from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import CELL, by_ratio, with_single_fits
from mklrepro.report.formats import Table
from mklrepro.report.summary import summarise


def table(results: Results) -> Table:
    protocol, rows = results.config.protocol, results.scores.dropna(subset="kernels_selected")
    columns = {"kernels_selected": "kernels", "indicators_selected": "indicators"}
    summary = with_single_fits(summarise(rows, CELL, columns), rows, CELL)
    caption = (
        f"Kernels and indicators with a weight above {protocol.selection_threshold:g}, at a gap"
        f" of {protocol.tol:g}. Under the L1 norm, identical kernels count once."
    )
    return by_ratio(results, summary, caption, digits=1)
