import pandas as pd

from mklrepro.replication.results import Results
from mklrepro.report.formats import Table, number


def table(results: Results) -> Table:
    data = results.scores.groupby(["dataset", "method"], sort=False, as_index=False).agg(
        fits=("accuracy", "size"),
        median_C=("C", "median"),
        at_grid_edge=("at_grid_edge", "sum"),
        one_indicator=("indicators_selected", lambda counts: (counts == 1).sum()),
        warned=("warning", "count"),
        largest_gap=("duality_gap", "max"),
        auc=("auc", "mean"),
        sensitivity=("sensitivity", "mean"),
        specificity=("specificity", "mean"),
    )
    names = [data["dataset"].map(results.labels.dataset), data["method"].map(results.labels.method)]
    headings = ["Data set", "Method", "Fits", "Median C", "C at an edge", "One indicator"]
    headings += ["Warned", "Largest gap"]
    shown = pd.concat([*names, data.iloc[:, 2:].map(number)], axis=1)
    caption = (
        "All ratios together: how often C lay at an end of its grid, how often MKL kept one"
        " indicator alone, how often a fit or its search"
        " warned that it had not converged, and further test scores. Every fit is in every mean."
    )
    return Table(
        caption, data, shown.set_axis([*headings, "AUC", "Sensitivity", "Specificity"], axis=1)
    )
