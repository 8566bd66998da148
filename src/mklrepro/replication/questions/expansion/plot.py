from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import method_curves, name_axes
from mklrepro.report.style import DASHES, legend, panels


def plot(results: Results) -> Figure:
    """Expansion against the kernel. An expansion past the memory limit has no time. Bars span the
    repeats."""
    degrees = results.experiment("expansion").groupby("degree")
    figure, (axes,) = panels(1, 3, height=3.2)
    for ax, y in zip(axes, ["seconds", "predict_seconds", "megabytes"], strict=True):
        for dashes, (degree, rows) in zip(DASHES, degrees, strict=False):
            method_curves(ax, results.labels, rows, "words", y, f", degree {degree}", ls=dashes)
        name_axes(ax, "Vocabulary (words)", y, logs="xy")
    figure.suptitle(results.labels.dataset("language"))
    legend(figure, 2)
    return figure
