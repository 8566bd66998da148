"""The MKL benchmark as one figure."""

import pandas as pd
from matplotlib.figure import Figure

from benchmarks.contenders import CONTENDERS, MAX_SECONDS
from mklrepro.report.style import OKABE_ITO, legend, log_axis, panels, use_style


def plot(rows: pd.DataFrame) -> Figure:
    use_style()
    text = "{kind}: {rows:,} rows, {kernels:,} kernels, C = {C:g}, p = {p:g}"
    position, labels = pd.factorize(rows.apply(lambda row: text.format(**row), axis=1))
    figure, (axes,) = panels(1, 2, height=5.5, sharey=True)
    figure.set_figwidth(9.5)
    for name, colour, marker in zip(
        CONTENDERS, [*OKABE_ITO, "#882255", "#000000"], "osD^vP*X", strict=True
    ):
        mine = (rows["contender"] == name).to_numpy()
        for ax, column in zip(axes, ["seconds", "MB"], strict=True):
            style = {"color": colour, "marker": marker, "ms": 6, "ls": "", "label": name}
            ax.plot(rows[column][mine].clip(0.01), position[mine], **style)
    axes[0].set_yticks(range(len(labels)), labels)
    axes[0].invert_yaxis()
    for ax, label in zip(
        axes, [f"Time (s); others are stopped at {MAX_SECONDS}", "Peak MB"], strict=True
    ):
        ax.set_xlabel(label)
        log_axis(ax, "x")
    legend(figure, 4)
    return figure
