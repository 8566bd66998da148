from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import method_curves, name_axes
from mklrepro.report.style import legend, panels


def plot(results: Results) -> Figure:
    """The kernel perceptron beside the SVM: solid on separable rows, dashed on noisy ones. Bars
    span the repeats."""
    datasets = results.experiment("size").groupby("dataset", sort=False)
    figure, axes = panels(len(datasets), 3, height=2.4)
    for line, (name, rows) in zip(axes, datasets, strict=True):
        for ax, y in zip(line, ["stored", "seconds", "predict_seconds"], strict=True):
            for noise, part in rows.groupby("noise"):
                note, dashes = (f", {noise:.0%} noise", "--") if noise else ("", "-")
                method_curves(ax, results.labels, part, "rows", y, note, ls=dashes)
            name_axes(ax, "Training rows", y, logs="xy")
            ax.set_title(results.labels.dataset(name))
    legend(figure, 2)
    return figure
