import pandas as pd

from mklrepro.replication.results import Results
from mklrepro.report.formats import Table, mean_sd

_PROBLEMS = {"even": "Even against odd", "small": "0–4 against 5–9"}
_METHODS = {
    "simple": "SimpleMKL",
    "group_lasso_1": "Group Lasso, p = 1",
    "group_lasso_2": "Group Lasso, p = 2",
    "mean": "Mean kernel",
}
# Published, not ours: Gönen and Alpaydın, JMLR 12, 2011, Tables 11 and 13. The mean and standard
# deviation of the test accuracy in %, in the order of the methods above.
_PUBLISHED = {
    "even": [(97.87, 0.32), (97.90, 0.25), (98.01, 0.24), (97.94, 0.29)],
    "small": [(94.84, 0.64), (94.84, 0.69), (95.18, 0.32), (95.00, 0.76)],
}


def table(results: Results) -> Table:
    rows = results.experiment("multiple_features")
    published = pd.DataFrame(
        [
            (problem, method, *figures)
            for problem, line in _PUBLISHED.items()
            for method, figures in zip(_METHODS, line, strict=True)
        ],
        columns=["problem", "method", "published_mean", "published_sd"],
    )
    groups = (100 * rows["accuracy"]).groupby([rows["problem"], rows["method"]])
    data = published.merge(groups.agg(mean="mean", sd="std", models="size").reset_index())
    data["difference"] = data["mean"] - data["published_mean"]
    shown = {
        "Digits": data["problem"].map(_PROBLEMS),
        "Method": data["method"].map(_METHODS),
        "Published": [
            mean_sd(row.published_mean, row.published_sd, 2) for row in data.itertuples()
        ],
        "Ours": [mean_sd(row.mean, row.sd, 2) for row in data.itertuples()],
        "Difference": data["difference"].map("{:+.2f}".format),
    }
    caption = (
        "Test accuracy in % on the Multiple Features digits, with four linear kernels. Published:"
        " Gönen and Alpaydın (JMLR 12, 2011), Tables 11 and 13, over ten models and one test set."
        f" Ours: their protocol on z-scores, with {rows['repeat'].nunique()} test sets, which the"
        " four methods share. Both are mean ± standard deviation."
        f" {(data['difference'].abs() <= 1).sum()} of {len(data)} lie within 1 point."
    )
    return Table(caption, data, pd.DataFrame(shown))
