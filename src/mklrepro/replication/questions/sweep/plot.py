import pandas as pd
from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import KERNEL
from mklrepro.replication.showing.figures import in_percent, name_axes
from mklrepro.report.style import DASHES, curve, legend, look, panels


def plot(results: Results) -> Figure:
    """The kernel (x·z + a)^N, for several a and N. Bars span the repeats."""
    rows = in_percent(results, "sweep")
    rows["overfit"] = 100 * rows["training_accuracy"] - rows["accuracy"]
    rows["step"], values = pd.factorize(rows["coef0"], sort=True)
    figure, axes = panels(2, 3)
    for line, (name, part) in zip(axes, rows.groupby("dataset", sort=False), strict=True):
        for ax, y in zip(line, ["alignment", "accuracy", "overfit"], strict=True):
            for k, (degree, some) in enumerate(part.groupby("degree")):
                style = {"ls": DASHES[k % 4], "label": f"N = {degree}"}
                curve(ax, some, "step", y, **look(results.labels, KERNEL), **style)
            ax.set_xticks(range(len(values)), [f"{a:g}" for a in values])
            ax.set_title(results.labels.dataset(name))
            name_axes(ax, "a", y)
    legend(figure)
    return figure
