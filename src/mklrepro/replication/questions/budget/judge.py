from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, each_dataset
from mklrepro.replication.question import NEGLIGIBLE
from mklrepro.replication.questions.budget import B8
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import PLAIN
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording

# Each remedy's name, and which end of its settings is the deepest cut.
_REMEDIES = {"budget_perceptron": ("budget perceptron", "min"), "projectron": ("Projectron", "max")}


def judge(results: Results) -> Iterator[Evidence]:
    parts = []
    for name, rows, overlap in each_dataset(results.experiment("budget")):
        full, speed, accuracy = rows[rows["method"] == PLAIN].set_index("repeat"), [], []
        for method, (label, deepest) in _REMEDIES.items():
            cut = rows[rows["method"] == method].set_index("repeat")
            cut = cut[cut["setting"] == cut["setting"].agg(deepest)]
            share, where = cut["stored"].clip(1) / full["stored"], f"{label}, {name}"
            subject = f"with {share.mean():.0%} of the samples on {name}, the {label}"
            speed += _speeds(
                full["predict_seconds"] / cut["predict_seconds"], share, where, subject
            )
            wording = Wording(f"{subject} is", "points less accurate", "points more accurate")
            loss = 100 * (full["accuracy"] - cut["accuracy"])
            accuracy.append(
                Comparison(
                    f"accuracy lost, {where}", loss, "points", overlap=overlap, wording=wording
                )
            )
        parts += [Part(f"speed on {name}", speed), Part(f"accuracy on {name}", accuracy)]
    yield Evidence(B8, parts)


def _speeds(speed_up: pd.Series, share: pd.Series, where: str, subject: str) -> list[Comparison]:
    """Prediction gets faster, and by no more than the cut."""
    faster = Wording(f"{subject} predicts", "as fast")
    in_proportion = Wording(f"{subject} predicts", "as fast as the cut alone would make it")
    return [
        Comparison(f"speed-up of prediction, {where}", speed_up, RATIO, wording=faster),
        Comparison(
            f"speed-up per cut, {where}",
            speed_up * share,
            RATIO,
            NEGLIGIBLE,
            below=True,
            wording=in_proportion,
        ),
    ]
