from collections.abc import Iterator

import pandas as pd

from mklrepro.replication.judging.evidence import Evidence, by_repeat
from mklrepro.replication.question import NEGLIGIBLE
from mklrepro.replication.questions.cache import B6
from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import CACHED, KERNEL
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording

_NOTE = (
    "The verdict is about a cache keyed by row number. A copy of a row never hits it, just as a"
    " near-duplicate would miss any cache; all its hits come from later epochs."
)


def judge(results: Results) -> Iterator[Evidence]:
    rows = results.experiment("cache")
    rows = rows[rows["duplicates"] == rows["duplicates"].max()]
    most = rows["epochs"].max()
    parts = [Part("the whole training", _speed_up(rows, most, f"to convergence or {most} epochs"))]
    parts.append(Part("the first epoch", _speed_up(rows, 1, "for one epoch"), aside=True))
    yield Evidence(B6, parts, note=_NOTE)


def _speed_up(rows: pd.DataFrame, epochs: int, how_long: str) -> list[Comparison]:
    if (rows := rows[rows["epochs"] == epochs]).empty:
        return []
    seconds, setting = by_repeat(rows, "seconds"), f"{rows['duplicates'].max():.0%} duplicates"
    name = f"speed-up from the cache, {setting}, run {how_long}"
    wording = Wording(
        f"on {setting}, run {how_long}, a cache keyed by row number makes training", "as fast"
    )
    ratio = seconds[KERNEL] / seconds[CACHED]
    return [Comparison(name, ratio, RATIO, NEGLIGIBLE, below=True, wording=wording)]
