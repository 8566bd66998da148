from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, each_dataset
from mklrepro.replication.question import NEGLIGIBLE
from mklrepro.replication.questions.budget import B8
from mklrepro.replication.results import Results
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    yield Evidence(B8, _at_the_deepest_cuts(results.experiment("budget")))


def _at_the_deepest_cuts(rows: pd.DataFrame) -> Iterator[Comparison]:
    for name, part, overlap in each_dataset(rows):
        full = part[part["method"] == "kernel_perceptron"].set_index("repeat")
        for method, drastic in [("budget_perceptron", "min"), ("projectron", "max")]:
            cut = part[part["method"] == method].set_index("repeat")
            cut = cut[cut["setting"] == cut["setting"].agg(drastic)]
            share = (full["seconds"] / cut["seconds"]) / (full["stored"] / cut["stored"].clip(1))
            where = f"{method.replace('_', ' ')}, {name}"
            yield Comparison(f"speed-up per cut, {where}", share, "×", NEGLIGIBLE, True, overlap)
            loss = 100 * (full["accuracy"] - cut["accuracy"])
            yield Comparison(f"accuracy lost, {where}", loss, "points", overlap=overlap)
