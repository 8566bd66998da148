from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.gain import B3
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import KERNEL
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    gains = []
    for name, part, overlap in each_dataset(results.experiment("gain")):
        accuracy = 100 * by_repeat(part, "accuracy")
        gain = accuracy[KERNEL] - accuracy["averaged_perceptron"]
        gains.append(Comparison(f"gain from the kernel, {name}", gain, "points", overlap=overlap))
    yield Evidence(B3, gains)
