from mklrepro.replication.results import Results
from mklrepro.report.formats import Table
from mklrepro.report.summary import as_cells, spread, summarise


def table(results: Results) -> Table:
    rows, labels = results.experiment("bound"), results.labels
    columns = {"squared_radius": "R²", "rho": "margin ρ", "monte_carlo": "Monte-Carlo complexity"}
    columns |= {"closed_form": "its closed-form bound", "margin_loss": "margin loss"}
    columns |= {"bound": "error bound", "test_error": "test error"}
    summary = summarise(rows.sort_values("kernels", kind="stable"), ["method", "kernels"], columns)
    vacuous, below = (rows["bound"] > 1).sum(), (rows["monte_carlo"] < rows["closed_form"]).sum()
    caption = (
        f"The margin bound on {labels.dataset(results.primary)}. It exceeds 1, and so says nothing"
        f" about the error, in {vacuous} of {len(rows)} fits. The Monte-Carlo complexity lies below"
        f" its closed-form bound in {below} of {len(rows)}. Mean ± standard deviation; rows with"
        " fewer widths than the method's own have at most ten repeats, and enter no verdict. A few"
        " small margins can carry a mean bound, so the verdict uses paired ratios."
    )
    return Table(caption, summary, spread(labels, as_cells(summary), "measure"))
