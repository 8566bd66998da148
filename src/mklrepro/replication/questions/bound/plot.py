from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import method_curves
from mklrepro.report.style import legend, log_axis, panels

_PANELS = {
    "closed_form": "Complexity, closed form",
    "monte_carlo": "Complexity, Monte Carlo",
    "bound": "Bound on the error",
    "test_error": "Test error",
}


def plot(results: Results) -> Figure:
    """Rademacher complexity, the bound and the error, against the number of kernels. Bars span the
    repeats. A bound above the line at 1 says nothing."""
    rows = results.experiment("bound")
    figure, axes = panels(2, 2, height=2.3, sharex=True)
    for ax, (column, label) in zip(axes.flat, _PANELS.items(), strict=True):
        method_curves(ax, results.labels, rows, "kernels", column)
        ax.set(xlabel="Kernels", ylabel=label)
        log_axis(ax, "x")
    axes[1, 0].axhline(1, color="black", lw=0.8)
    for ax in (axes[0, 0], axes[0, 1], axes[1, 0]):
        log_axis(ax, "y")
    figure.suptitle(results.labels.dataset(results.primary))
    legend(figure, 2)
    return figure
