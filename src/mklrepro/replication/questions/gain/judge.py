from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.gain import B3
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import KERNEL
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison, Wording

LEARNERS = (KERNEL, "averaged_perceptron")


def judge(results: Results) -> Iterator[Evidence]:
    datasets = each_dataset(results.experiment("gain"))
    parts = [kernel_gain(name, by_repeat(rows, "accuracy"), o) for name, rows, o in datasets]
    yield Evidence(B3, parts)


def kernel_gain(data: str, accuracy: pd.DataFrame, overlap: float = 0) -> Part:
    kernel, linear = (100 * accuracy[name] for name in LEARNERS)
    more, less = (f"points {word} accurate on {data}" for word in ("more", "less"))
    name, wording = f"gain from the kernel, {data}", Wording("the kernel makes it", more, less)
    return Part(
        data, [Comparison(name, kernel - linear, "points", overlap=overlap, wording=wording)]
    )
