from collections.abc import Iterator

import pandas as pd

from mklrepro.bayesian.estimator import BayesianMKL
from mklrepro.replication.judging.across_tables import table_means
from mklrepro.replication.judging.differences import as_text, reference
from mklrepro.replication.judging.evidence import by_repeat
from mklrepro.replication.results import Results
from mklrepro.report.formats import Table
from mklrepro.report.statistics import Comparison, estimate

_MEASURES = {"accuracy": "accuracy", "auc": "AUC"}


def table(results: Results) -> Table:
    run, rows = table_means(results)
    against = results.labels.method(reference(run))
    counts = rows.groupby("method")[["constant", "single", "fits"]].sum().astype(int)
    data = pd.DataFrame(_standings(rows, reference(run))).join(counts, on="method")
    is_other = data["method"] != reference(run)
    record = data["wins"].astype(str).str.cat(data[["ties", "losses"]].astype(str), sep=" / ")
    shown = {
        "Measure": data["measure"].map(_MEASURES),
        "Method": data["method"].map(results.labels.method),
        "Mean %": data["mean"].map("{:.1f}".format),
        "Mean rank": data["mean_rank"].map("{:.2f}".format),
        "Wins / ties / losses": record.where(is_other, "–"),
        "Difference": pd.Series(as_text(data)).where(is_other, "–"),
        "Constant fits": data["constant"].astype(str),
        "Fits with one indicator": data["single"].astype(str),
    }
    caption = (
        f"Across {rows['dataset'].nunique()} real tables, from each table's mean. Rank 1 is the"
        " best. A method's wins and its difference (in points; median and Wilcoxon's 95% interval)"
        f" are against {against}. Each method has {data['fits'].max()} fits; a constant one gives"
        " all test rows the same class."
    )
    if run.of_class(BayesianMKL):
        caption += " BayesianMKL is our own method, and has no part in the paper's claims."
    return Table(caption, data, pd.DataFrame(shown))


def _standings(rows: pd.DataFrame, against: str) -> Iterator[dict]:
    for measure in _MEASURES:
        means = 100 * by_repeat(rows, measure)
        # Rounded, so that equal scores tie whatever the order of their sums.
        ranks = means.round(3).rank(axis="columns", ascending=False).mean()
        for method in ranks.sort_values(kind="stable").index:
            lead = (means[method] - means[against]).round(3)
            found = estimate(Comparison(method, lead, "points", ranked=True))
            yield {
                "measure": measure,
                "method": method,
                "mean": means[method].mean(),
                "mean_rank": ranks[method],
                "wins": (lead > 0).sum(),
                "ties": (lead == 0).sum(),
                "losses": (lead < 0).sum(),
                "difference": found.effect,
                "low": found.low,
                "high": found.high,
            }
