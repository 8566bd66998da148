from collections.abc import Iterator

import pandas as pd

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.judging.evidence import Evidence, by_repeat, rivals
from mklrepro.replication.questions.scale import A6, MEMORY_STOPS
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    run, handled = results.plan.main, largest_problems(results.experiment("scale"))
    limit = results.config.settings_of("scale").max_megabytes
    for variant in VARIANTS:
        rows, ratios = handled[handled["variant"] == variant], []
        # A series that fitted nothing stays below its first size, and has no size of its own.
        largest = by_repeat(rows.assign(rows=rows["rows"].fillna(rows["first"])), "rows")
        more, fewer = (rows.groupby("method")[key].any() for key in ("at_least", "at_most"))
        for name in rivals(run, rows, own_solvers=variant == "published"):
            ours, theirs = run.label(run.proposed), run.label(name)
            comparison = Comparison(
                f"rows beside {theirs}",
                largest[run.proposed] / largest[name],
                RATIO,
                at_least=more[run.proposed] or fewer[name],
                at_most=fewer[run.proposed] or more[name],
                wording=Wording(f"{ours} fits", f"as many rows as {theirs} in {limit:g} MB"),
            )
            ratios.append(comparison)
        yield Evidence(A6, [Part("rows", ratios)], variant)


def largest_problems(rows: pd.DataFrame) -> pd.DataFrame:
    """Each series' largest fit, if any. It is a bound unless the limit on memory ended it."""
    records = []
    for _, series in rows.groupby(["method", "variant", "repeat"], sort=False):
        fitted = series[series["stopped"].isna()].sort_values("rows")
        record = series.iloc[0][["method", "variant", "repeat"]].to_dict()
        for column in ("rows", "seconds", "megabytes"):
            record[column] = fitted[column].iloc[-1] if len(fitted) else float("nan")
        next_up = series[series["stopped"].notna()].nsmallest(1, "rows")
        record["at_least"] = not next_up["stopped"].isin(MEMORY_STOPS).any()
        records.append(record | {"at_most": fitted.empty, "first": series["rows"].min()})
    return pd.DataFrame(records)
