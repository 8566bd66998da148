from collections.abc import Iterator

import numpy as np

from mklrepro.replication.judging.evidence import Evidence
from mklrepro.replication.questions.mistakes import B4
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording

_COSTS = {"seconds": "training time", "predict_seconds": "prediction time", "megabytes": "memory"}


def judge(results: Results) -> Iterator[Evidence]:
    repeats, parts = results.experiment("mistakes").groupby("repeat"), []
    for column, name in _COSTS.items():
        logs = [np.log(rows[["mistakes", column]]) for _, rows in repeats]
        slopes = np.array([np.polyfit(rows["mistakes"], rows[column], 1)[0] for rows in logs])
        wording = Wording("twice the mistakes need", f"the {name}")
        growth = Comparison(f"{name} at twice the mistakes", 2**slopes, RATIO, wording=wording)
        parts.append(Part(name, [growth]))
    yield Evidence(B4, parts)
