from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mklrepro.replication.questions.panels.table import smallest_as_good, table
from mklrepro.replication.results import Results
from mklrepro.report.style import GREY, colour, panels


def plot(results: Results) -> Figure:
    """Scores against the size of the panel. Bands are 95% intervals, and the dashed line marks the
    smallest panel that does as well as all indicators."""
    data = table(results).data
    rows = data[data["size"] > 0]
    figure, (axes,) = panels(1, 2, height=2.4)
    columns = {
        "AUC": ["auc", "auc_low", "auc_high"],
        "Log-loss above all": ["excess", "low", "high"],
    }
    for ax, (label, (mean, low, high)) in zip(axes, columns.items(), strict=True):
        ax.fill_between(rows["size"], rows[low], rows[high], color=colour(0), alpha=0.2, lw=0)
        ax.plot(rows["size"], rows[mean], "o-", color=colour(0), markersize=3)
        ax.axvline(smallest_as_good(data), color=GREY, ls="--", lw=0.9)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.set(xlabel="Indicators in the panel", ylabel=label)
    axes[1].axhline(0, color="black", lw=0.8)
    return figure
