from math import ceil

from matplotlib.figure import Figure

from mklrepro.replication.judging.across_tables import table_means
from mklrepro.replication.judging.differences import differences, reference
from mklrepro.replication.questions.real_ranks.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import mark_margin
from mklrepro.report.style import look, panels


def plot(results: Results) -> Figure:
    """Paired differences in accuracy on each table, and across them (the diamond). Bars are 95%
    intervals: corrected for overlap on a table, and Wilcoxon's across them. The band is the margin.
    A method with the same model as another is left out."""
    (run, means), labels = table_means(results), results.labels
    against, tables = reference(run), list(means["dataset"].unique())
    others = [name for name in run.methods if name != against and not run.twin(name)] or [against]
    each = differences(run, results.scores_of(run))
    each = each[each["train_ratio"] == each["train_ratio"].max()]
    overall = table(results).data.query("measure == 'accuracy'")
    columns, height = min(len(others), 4), 1.0 + 0.17 * len(tables)
    figure, axes = panels(ceil(len(others) / columns), columns, height, sharex=True, sharey=True)
    for ax, method in zip(axes.flat, others, strict=False):
        colour = look(labels, method)["color"]
        rows, across = (found[found["method"] == method] for found in (each, overall))
        places = rows["dataset"].map(tables.index)
        ax.hlines(places, rows["low"], rows["high"], color=colour, lw=0.8)
        ax.plot(rows["difference"], places, "o", color=colour, markersize=3.5)
        ax.hlines(len(tables) + 0.5, across["low"], across["high"], color="black", lw=2)
        ax.plot(across["difference"], len(tables) + 0.5, "D", color="black", markersize=3.5)
        mark_margin(ax)
        ax.set(title=labels.method(method), ylim=(len(tables) + 1.5, -1))
        ax.tick_params(labelbottom=True)
    names = [*map(labels.dataset, tables), "Across the tables"]
    axes[0, 0].set_yticks([*range(len(tables)), len(tables) + 0.5], names)
    for ax in axes.flat[len(others) :]:
        ax.remove()
    figure.supxlabel(f"Points of accuracy above {labels.method(against)}")
    return figure
