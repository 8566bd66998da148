from matplotlib.figure import Figure

from mklrepro.replication.judging.differences import reference
from mklrepro.replication.questions.differences.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid


def plot(results: Results) -> Figure:
    """Paired differences in test accuracy. Bars are 95% intervals."""
    rows = table(results).data
    against = results.labels.method(reference(results.plan.main))
    rows = rows.assign(mean=rows["difference"], measure=against)
    figure = dot_grid(results.labels, rows, "train_ratio", "Points above {}")
    for ax in figure.axes:
        ax.axvline(0, color="black", lw=0.8)
    return figure
