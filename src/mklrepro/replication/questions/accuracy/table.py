import pandas as pd

from mklrepro.replication.results import YARDSTICKS, Results
from mklrepro.replication.showing.tables import CELL, by_ratio
from mklrepro.report.formats import Table
from mklrepro.report.summary import summarise


def table(results: Results) -> Table:
    scores = results.scores
    splits = scores.drop_duplicates(["dataset", "train_ratio", "repeat"])
    extra = [splits.assign(method=key, accuracy=splits[f"{key}_accuracy"]) for key in YARDSTICKS]
    rows = pd.concat([scores, *extra]).dropna(subset="accuracy")
    caption = "Test accuracy in %."
    if scores["best_accuracy"].notna().any():
        caption += " The best possible rule knows the synthetic rows' true probabilities."
    summary = summarise(rows, CELL, {"accuracy": "accuracy"})
    return by_ratio(results, summary, caption, scale=100, digits=1)
