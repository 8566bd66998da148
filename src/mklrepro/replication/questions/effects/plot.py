import json
from math import ceil

from matplotlib.figure import Figure

from mklrepro.replication.questions.effects import QUESTION
from mklrepro.replication.results import Results
from mklrepro.report.style import legend, look, panels

_MOST = 24


def plot(results: Results) -> Figure:
    """Each kept indicator's learned effect. The decision value is their sum plus a constant."""
    rows, labels = results.experiment("effects"), results.labels
    (method,) = results.plan.methods(QUESTION)
    for column in ("indicator", "level"):
        rows[column] = rows[column].map(lambda name: json.loads(name)[0], na_action="ignore")
    groups, several = list(rows.groupby("indicator", sort=False)), rows["output"].max() > 0
    shown, columns = groups[:_MOST], min(len(groups), 3)
    figure, axes = panels(ceil(len(shown) / columns), columns, height=1.9, sharey=True)
    for ax, (name, part) in zip(axes.flat, shown, strict=False):
        for output, line in part.groupby("output"):
            style = {"label": f"Class {output + 1}"} if several else look(labels, method.name)
            if line["level"].notna().any():
                ax.plot(range(len(line)), line["effect"], **style | {"ls": "", "marker": "o"})
                ax.set_xticks(range(len(line)), line["level"], rotation=45 if len(line) > 4 else 0)
                ax.margins(x=0.2)
            else:
                ax.plot(line["value"], line["effect"], **style | {"marker": ""})
        ax.set(xlabel=name, title=f"weight {part['importance'].iloc[0]:.2g}")
    for ax in axes.flat[len(shown) :]:
        ax.remove()
    figure.supylabel("Effect on the decision value")
    more = f" (the first {len(shown)} of {len(groups)})" if len(groups) > len(shown) else ""
    figure.suptitle(f"{labels.method(method.name)}, {labels.dataset(results.primary)}{more}")
    if several:
        legend(figure)
    return figure
