from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import AXES, in_percent, method_curves, name_axes
from mklrepro.report.style import legend, panels


def plot(results: Results) -> Figure:
    """Accuracy and prediction time against the samples kept. Here no method is averaged. Bars span
    the repeats."""
    figure, axes = panels(2, 2, height=2.5)
    datasets = in_percent(results, "budget").groupby("dataset", sort=False)
    for line, (name, rows) in zip(axes, datasets, strict=True):
        for ax, y, logs in zip(line, ["accuracy", "predict_seconds"], ["x", "xy"], strict=True):
            method_curves(ax, results.labels, rows, "stored", y, ", not averaged", by="setting")
            name_axes(ax, AXES["stored"], y, logs)
            ax.set_title(results.labels.dataset(name))
    legend(figure, 2)
    return figure
