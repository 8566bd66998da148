from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import in_percent, name_axes
from mklrepro.report.style import curve, look, panels


def plot(results: Results) -> Figure:
    """Test accuracy after refitting on the indicators with the most weight in training. Bars span
    the repeats."""
    rows, labels = in_percent(results, "kept"), results.labels
    method = rows["method"][0]
    figure, ((ax,),) = panels(1, 1)
    curve(ax, rows, "kept", "accuracy", **look(labels, method))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    name_axes(ax, "Indicators kept", "accuracy")
    ax.set_title(f"{labels.method(method)}, {labels.dataset(results.primary)}")
    return figure
