from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.report.style import curve, legend, log_axis, look, panels


def plot(results: Results) -> Figure:
    """Complexity and error against the number of kernels. No error can exceed 1."""
    labels = results.labels
    figure, ((left, right),) = panels(1, 2, height=3.8)
    series = [
        (left, "closed_form", "-", "full"),
        (left, "monte_carlo", "--", "none"),
        (right, "bound", "-", "full"),
        (right, "margin_loss", ":", "left"),
        (right, "test_error", "--", "none"),
    ]
    for method, rows in results.experiment("bound").groupby("method", sort=False):
        style = look(labels, method)
        left.plot([], [], ls="", label=labels.method(method), **style)
        for ax, column, dashes, fill in series:
            curve(ax, rows, "kernels", column, ls=dashes, fillstyle=fill, **style)
    right.axhline(1, color="black", lw=0.8)
    left.set(ylabel="Rademacher complexity", title="Filled: closed form\nOpen: Monte Carlo")
    right.set(ylabel="Error", title="Filled: bound. Open: test error\nHalf: training margin loss")
    for ax in (left, right):
        ax.set_xlabel("Kernels")
        log_axis(ax, "x")
        log_axis(ax, "y")
    figure.suptitle(labels.dataset(results.primary))
    legend(figure, 2)
    return figure
