from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.question import MUCH
from mklrepro.replication.questions.size import B5
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import CACHED
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    rows = results.experiment("size")
    largest, ratios = rows[rows["rows"] == rows["rows"].max()], []
    hard, soft = largest[largest["noise"] == 0], largest[largest["noise"] > 0]
    for name, values, svm in [
        ("samples stored, against the hard-margin SVM", by_repeat(hard, "stored"), "hard_svm"),
        ("training time, against the hard-margin SVM", by_repeat(hard, "seconds"), "hard_svm"),
        ("training time, against the soft-margin SVM", by_repeat(soft, "seconds"), "svm"),
    ]:
        ratios.append(
            Comparison(f"the perceptron's {name}", values[CACHED] / values[svm], "×", MUCH)
        )
    yield Evidence(B5, ratios)
