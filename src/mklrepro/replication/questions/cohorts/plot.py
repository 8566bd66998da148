from matplotlib.figure import Figure

from mklrepro.replication.judging.differences import differences
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid
from mklrepro.report.statistics import MARGINS


def plot(results: Results) -> Figure:
    """A1. Paired differences on fresh cohorts, with 95% intervals. The band is the margin."""
    run, margin = results.plan.confirming, MARGINS["points"]
    rows = differences(run, results.confirming_scores)
    rows = rows.assign(mean=rows["difference"], measure=run.label(run.proposed))
    figure = dot_grid(results.labels, rows, "train_ratio", "Points above {}")
    for ax in figure.axes:
        ax.axvspan(-margin, margin, color="#EEEEEE", zorder=0)
        ax.axvline(0, color="black", lw=0.8)
    return figure
