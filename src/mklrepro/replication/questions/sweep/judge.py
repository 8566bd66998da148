from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat, each_dataset
from mklrepro.replication.questions.sweep import B9
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    rows, parts = results.experiment("sweep"), []
    for name, data, overlap in each_dataset(rows):
        parts.append(Part(f"nearness on {name}", [_nearness(name, data)]))
        overfitting = _overfitting(name, data, overlap)
        parts.append(Part(f"overfitting on {name}", overfitting, alternative="overfitting"))
    yield Evidence(B9, parts)


def _nearness(name: str, rows: pd.DataFrame) -> Comparison:
    """The rise over the whole grid, in each repeat where every step rises; else the worst step."""
    steps = by_repeat(rows, "alignment", "coef0").diff(axis=1).iloc[:, 1:]
    rise = steps.sum(axis=1).where(steps.min(axis=1) >= 0, steps.min(axis=1))
    span = f"from a = {rows['coef0'].min():g} to {rows['coef0'].max():g}"
    wording = Wording(
        f"{span} on {name}, the alignment with the linear kernel ends", "higher", "lower"
    )
    return Comparison(
        f"rise in alignment with the linear kernel, {name}", rise, "alignment", wording=wording
    )


def _overfitting(name: str, rows: pd.DataFrame, overlap: float) -> list[Comparison]:
    """The smallest a must do worse on the test rows, and flatter itself more on the training rows.

    Its rival is the larger a that does best in the other repeats, since the largest underfits.
    """
    test, train = (100 * by_repeat(rows, c, "coef0") for c in ("accuracy", "training_accuracy"))
    least, gap = test.columns[0], train - test
    rivals = (test.sum() - test).drop(columns=least).idxmax(axis="columns")
    loss = [test.at[repeat, a] - test.at[repeat, least] for repeat, a in rivals.items()]
    excess = [gap.at[repeat, least] - gap.at[repeat, a] for repeat, a in rivals.items()]

    def compared(values: list[float], what: str, word: str, opposite: str) -> Comparison:
        than = f"at a = {least:g} than at the best larger a"
        wording = Wording(
            f"on {name}, {what} is", f"points {word} {than}", f"points {opposite} {than}"
        )
        title = f"{what} is {word} at the smallest a, {name}"
        return Comparison(title, values, "points", overlap=overlap, wording=wording)

    return [
        compared(loss, "test accuracy", "lower", "higher"),
        compared(excess, "the gap between training and test accuracy", "wider", "narrower"),
    ]
