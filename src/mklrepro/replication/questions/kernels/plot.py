from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mklrepro.replication.results import Results
from mklrepro.report.style import look, panels


def plot(results: Results) -> Figure:
    """How many fits selected each number of kernels and of indicators, over all ratios."""
    rows, labels = results.primary_scores.dropna(subset="kernels_selected"), results.labels
    methods = rows.groupby("method", sort=False)
    figure, axes = panels(len(methods), 2, height=1.35, sharex="col")
    for line, (method, part) in zip(axes, methods, strict=True):
        for ax, unit in zip(line, ("kernels", "indicators"), strict=True):
            counts = part[f"{unit}_selected"].value_counts()
            ax.bar(counts.index, counts, width=1, color=look(labels, method)["color"])
            ax.set(title=labels.method(method), ylabel="Fits")
            ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes[-1, 0].set_xlabel("Kernels selected")
    axes[-1, 1].set_xlabel("Indicators selected")
    figure.suptitle(labels.dataset(results.primary))
    return figure
