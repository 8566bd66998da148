from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import method_curves, name_axes
from mklrepro.report.style import legend, panels


def plot(results: Results) -> Figure:
    """B5. The kernel perceptron beside the SVM, on separable rows and on noisy ones."""
    figure, axes = panels(2, 3, height=2.5)
    for line, (noise, rows) in zip(axes, results.experiment("size").groupby("noise"), strict=True):
        for ax, y in zip(line, ["stored", "megabytes", "seconds"], strict=True):
            method_curves(ax, results.labels, rows, "rows", y)
            name_axes(ax, "Training rows", y, logs="xy")
            ax.set_title(f"{noise:.0%} label noise")
    figure.suptitle(results.labels.dataset("language"))
    legend(figure)
    return figure
