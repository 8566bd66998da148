from collections.abc import Iterator

import numpy as np
import pandas as pd

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.evidence import Evidence, by_repeat, rivals
from mklrepro.replication.questions.scale import A6
from mklrepro.replication.results import Results
from mklrepro.report.statistics import Comparison


def judge(results: Results) -> Iterator[Evidence]:
    run, handled = results.plan.main, largest_problems(results.experiment("scale"))
    for variant in VARIANTS:
        largest = by_repeat(handled[handled["variant"] == variant], "rows")
        ratios = [
            Comparison(f"rows beside {label}", largest[run.proposed] / largest[name], "×", 1)
            for name, label in rivals(run, handled)
        ]
        yield Evidence(A6, ratios, variant)


def largest_problems(rows: pd.DataFrame) -> pd.DataFrame:
    """Each series' last fit. One that stopped at n rows, even its first size, counts as n / 2."""
    rows = rows.assign(rows=np.where(rows["stopped"].isna(), rows["rows"], rows["rows"] / 2))
    return rows.groupby(["method", "variant", "repeat"], sort=False, as_index=False).last()
