import json
from collections.abc import Iterator

import pandas as pd

from mklrepro.errors import first_few
from mklrepro.replication.judging.differences import mean_with_interval
from mklrepro.replication.results import Results
from mklrepro.report.formats import Table, with_interval


def table(results: Results) -> Table:
    data = pd.DataFrame(_sizes(results))
    shown = {
        "Size": data["size"].astype(str),
        "Adds": data["added"].replace("", "none"),
        "Splits that agree": data["chosen"].map("{:.0%}".format).replace("nan%", "–"),
        "AUC": [with_interval(row, 3) for row in data[["auc", "auc_low", "auc_high"]].values],
        "Log-loss": data["log_loss"].map("{:.3f}".format),
        "Log-loss above all": [
            with_interval(r, 3, "+") for r in data[["excess", "low", "high"]].values
        ],
    }
    caption = (
        "BayesianMKL on the best few indicators; each panel adds to the one above. The names are"
        " from all rows. For the scores, with 95% intervals, each split chose its own panels, and"
        " agrees if its panel of that size holds the added indicator too. Bold marks the smallest"
        " panel whose log-loss is within one standard error of that of all."
    )
    best = {int(data.index[data["size"] == smallest_as_good(data)][0])}
    return Table(caption, data, pd.DataFrame(shown), dict.fromkeys(["Size", "Adds"], best))


def smallest_as_good(data: pd.DataFrame) -> int:
    return int(data.loc[(data["size"] > 0) & (data["excess"] <= data["error"]), "size"].min())


def _sizes(results: Results) -> Iterator[dict]:
    rows = results.experiment("panels").set_index("repeat")
    overlap = results.plan.main.overlap(results.primary, max(results.config.protocol.train_ratios))
    whole = rows.loc[rows["size"] == rows["size"].max(), "log_loss"]
    for size, part in rows.groupby("size"):
        excess = part["log_loss"] - whole
        aucs = mean_with_interval(part["auc"], overlap, 0, 1)
        yield {
            "size": size,
            "added": first_few(json.loads(part["added"].iloc[0]), 3),
            "chosen": part["chosen"].mean(),
            **dict(zip(["auc", "auc_low", "auc_high"], aucs, strict=True)),
            "log_loss": part["log_loss"].mean(),
            **dict(
                zip(["excess", "low", "high"], mean_with_interval(excess, overlap), strict=True)
            ),
            "error": excess.std() * (1 / len(excess) + overlap) ** 0.5 if len(excess) > 1 else 0,
        }
