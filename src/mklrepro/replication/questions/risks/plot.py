from matplotlib.figure import Figure

from mklrepro.replication.questions.risks.table import MEASURES, PAIRED, baseline, table
from mklrepro.replication.results import Results
from mklrepro.report.style import dots, panels


def plot(results: Results) -> Figure:
    """Means with 95% intervals. The vertical line is logistic regression in the first two panels,
    if it was run, and perfect calibration in the third."""
    data, methods = table(results).data, list(results.plan.main.methods)
    figure, (axes,) = panels(1, 3, 0.7 + 0.24 * len(methods), sharey=True)
    for ax, measure in zip(axes, [*PAIRED, "calibration_slope"], strict=True):
        rows, name = data[data["measure"] == measure], MEASURES[measure][0]
        if measure not in PAIRED:
            ax.axvline(1, color="black", lw=0.8)
        elif baseline(results):
            rows = rows.assign(
                mean=rows["difference"], low=rows["difference_low"], high=rows["difference_high"]
            )
            name += " less logistic"
            ax.axvline(0, color="black", lw=0.8)
        dots(ax, results.labels, rows, methods)
        ax.set_xlabel(
            name + {"auc": "\n(right is better)", "log_loss": "\n(left is better)"}.get(measure, "")
        )
        ax.locator_params("x", nbins=4)
    return figure
