from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import method_curves, name_axes
from mklrepro.report.style import legend, panels


def plot(results: Results) -> Figure:
    """Costs against mistakes, which label noise drives up at a fixed number of rows. Bars span the
    repeats."""
    rows = results.experiment("mistakes")
    figure, axes = panels(2, 2, height=2.3)
    for ax, y in zip(axes.flat, ["stored", "megabytes", "seconds", "predict_seconds"], strict=True):
        method_curves(ax, results.labels, rows, "mistakes", y, by="noise")
        name_axes(ax, "Mistakes", y)
        ax.set(xlim=0, ylim=0)
    figure.suptitle(results.labels.dataset("language"))
    legend(figure)
    return figure
