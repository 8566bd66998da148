from mklrepro.protocol.scores import SWEPT
from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    scores, run = results.study("ablations"), results.plan.runs("ablations")[0]
    caption = "Ablations and outside yardsticks, on the same splits."
    draws = [run.proposed, *(name for name, method in run.methods.items() if method.draw > 1)]
    rows = scores[scores["method"].isin(draws)]
    if rows["method"].nunique() > 1:
        split = [key for key in (SWEPT, "dataset", "train_ratio", "repeat") if key in rows]
        sd = rows.groupby(split)["accuracy"].std().mean()
        caption += f" On one split, accuracy varies by {100 * sd:.2f} points (sd) between draws."
    return study_table(results, "ablations", caption, judged=False)
