from collections.abc import Iterator

import numpy as np

from mklrepro.replication.judging.evidence import Evidence
from mklrepro.replication.questions.mistakes import B4
from mklrepro.replication.results import Results
from mklrepro.report.statistics import Comparison

_COSTS = {"seconds": "training time", "predict_seconds": "prediction time", "megabytes": "memory"}


def judge(results: Results) -> Iterator[Evidence]:
    repeats, growth = results.experiment("mistakes").groupby("repeat"), []
    for column, name in _COSTS.items():
        logs = [np.log(part[["mistakes", column]]) for _, part in repeats]
        slopes = np.array([np.polyfit(part["mistakes"], part[column], 1)[0] for part in logs])
        growth.append(Comparison(f"{name} at twice the mistakes", 2**slopes, "×", 1))
    yield Evidence(B4, growth)
