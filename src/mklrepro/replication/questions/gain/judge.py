from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.gain import B3
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import KERNEL
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    parts = []
    for name, rows, overlap in each_dataset(results.experiment("gain")):
        accuracy = 100 * by_repeat(rows, "accuracy")
        title, gain = (
            f"gain from the kernel, {name}",
            accuracy[KERNEL] - accuracy["averaged_perceptron"],
        )
        wording = Wording(
            "the kernel makes it",
            f"points more accurate on {name}",
            f"points less accurate on {name}",
        )
        parts.append(
            Part(name, [Comparison(title, gain, "points", overlap=overlap, wording=wording)])
        )
    yield Evidence(B3, parts)
