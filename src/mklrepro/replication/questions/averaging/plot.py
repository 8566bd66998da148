from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import AXES, dot_panels


def plot(results: Results) -> Figure:
    """Training time with and without averaging; the linear pair has thirty times the rows. Bars
    span the repeats."""
    figure = dot_panels(results.labels, results.experiment("averaging"), "seconds", AXES["seconds"])
    figure.axes[0].set_xlim(0, 1.1 * figure.axes[0].get_xlim()[1])
    return figure
