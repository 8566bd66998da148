from matplotlib.figure import Figure

from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.results import Results
from mklrepro.report.style import curve, legend, log_axis, look, panels


def plot(results: Results) -> Figure:
    """Time and peak memory against rows. Dotted lines mark where dense kernels pass the limit. Bars
    span the repeats."""
    rows, limits = results.experiment("scale"), results.config.settings_of("scale")
    labels = results.labels
    figure, axes = panels(2, 2, sharex=True, sharey="row")
    for column, (variant, title) in zip(axes.T, VARIANTS.items(), strict=True):
        for method, part in rows[rows["variant"] == variant].groupby("method", sort=False):
            style, first = look(labels, method), part.iloc[0]
            curve(column[0], part, "rows", "seconds", label=labels.method(method), **style)
            curve(column[1], part, "rows", "megabytes", **style)
            if variant == "published":
                full = first["rows"] * (limits.max_megabytes / first["dense_megabytes"]) ** 0.5
                column[1].axvline(full, color=style["color"], ls=":")
        column[0].set_title(f"{title.capitalize()}, synthetic rows")
        column[1].axhline(limits.max_megabytes, color="black", lw=0.8, label="Limit")
        column[1].set_xlabel("Training rows")
    for line, label in zip(axes, ["CPU time (s)", "Peak MB"], strict=True):
        line[0].set_ylabel(label)
        log_axis(line[0], "y")
    log_axis(axes[0, 0], "x")
    legend(figure)
    return figure
