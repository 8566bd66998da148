from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.running.learners import CACHED, KERNEL
from mklrepro.report.style import DASHES, curve, legend, log_axis, look, panels

_PANELS = {"speed_up": "Speed-up (×)", "hit_rate": "Hit rate", "epochs_run": "Epochs run"}


def plot(results: Results) -> Figure:
    """What the cache gains, against the epochs allowed and the share of duplicates. Bars span the
    repeats."""
    rows = results.experiment("cache").set_index(["method", "duplicates", "epochs", "repeat"])
    rows = rows.sort_index()
    speed_up = rows.loc[KERNEL, "seconds"] / rows.loc[CACHED, "seconds"]
    rows = rows.loc[CACHED].assign(speed_up=speed_up).reset_index()
    figure, (axes,) = panels(1, 3)
    for ax, (y, label) in zip(axes, _PANELS.items(), strict=True):
        for k, (share, part) in enumerate(rows.groupby("duplicates")):
            style = {"ls": DASHES[k % 4], "label": f"{share:.0%} duplicates"}
            curve(ax, part, "epochs", y, **look(results.labels, CACHED), **style)
        ax.set(xlabel="Epochs allowed", ylabel=label, ylim=0)
        log_axis(ax, "x")
    axes[0].axhline(1, color="black", lw=0.8)
    figure.suptitle(results.labels.dataset("language"))
    legend(figure)
    return figure
