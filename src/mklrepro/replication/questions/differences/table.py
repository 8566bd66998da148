from mklrepro.replication.judging.differences import INTERVAL, as_text, differences, reference
from mklrepro.replication.results import Results
from mklrepro.replication.showing.tables import CELL
from mklrepro.report.formats import Table
from mklrepro.report.summary import spread


def table(results: Results) -> Table:
    data = differences(results.plan.main, results.scores)
    against = results.labels.method(reference(results.plan.main))
    caption = (
        f"Each method's test accuracy less that of {against} on the same splits, in points"
        f" ({INTERVAL})."
    )
    cells = data[CELL].assign(cell=as_text(data))
    return Table(caption, data, spread(results.labels, cells, "train_ratio"))
