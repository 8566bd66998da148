from collections.abc import Iterator

from mklrepro.replication.judging.evidence import Evidence, pairs
from mklrepro.replication.questions.bound import A5
from mklrepro.replication.results import Results
from mklrepro.report.rules import Part
from mklrepro.report.statistics import RATIO, Comparison, Wording


def judge(results: Results) -> Iterator[Evidence]:
    rows, ratio = results.experiment("bound"), max(results.config.protocol.train_ratios)
    rows = rows[rows["all_widths"] == 1].assign(train_ratio=ratio, dataset=results.primary)
    ratios = []
    for pair in pairs(results.plan.confirming, rows, "bound"):
        wording = Wording(f"the bound of {pair.baseline} is", f"that of {pair.proposed}")
        name = f"bound of {pair.name}"
        ratios.append(Comparison(name, pair.theirs / pair.ours, RATIO, wording=wording))
    note = f"{(rows['bound'] > 1).sum()} of these {len(rows)} bounds exceed 1, and so say nothing."
    yield Evidence(A5, [Part("the bound", ratios)], note=note)
