"""One look for all figures: a method keeps its colour, and users' text is never markup."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager, ticker
from matplotlib.figure import Figure

from mklrepro.report.formats import number
from mklrepro.report.labels import Labels

# Okabe and Ito's colours, then Paul Tol's: both sets are made for colour-blind readers.
OKABE_ITO = ["#D55E00", "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#CC79A7"]
_TOL = ["#88CCEE", "#332288", "#44AA99", "#117733", "#999933", "#882255", "#AA4499", "#CC6677"]
_COLOURS = [*OKABE_ITO, *_TOL, "#000000", "#663333"]
_REUSED = _COLOURS[4:]  # The first four methods are in most figures, and keep their own.
_MARKERS = "osD^vP"
DASHES = ["-", "--", ":", "-."]
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "PingFang SC")


def use_style() -> None:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    mpl.rcParams.update(
        {
            "font.family": ["DejaVu Sans", *(f for f in _CHINESE_FONTS if f in installed)],
            "font.size": 9,
            "text.parse_math": False,
            "axes.titlesize": 9.5,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "grid.color": "#E6E6E6",
            "legend.frameon": False,
            "lines.markersize": 4.5,
            "savefig.dpi": 130,
        }
    )


def look(labels: Labels, method: str) -> dict[str, str]:
    """Colour and marker, by the method's place in the config. Yardsticks are grey."""
    names = list(labels.methods)
    if method not in names:
        return {"color": "#777777", "marker": "X"}
    place = names.index(method)
    colour = _COLOURS[place] if place < len(_COLOURS) else _REUSED[place % len(_REUSED)]
    return {"color": colour, "marker": _MARKERS[place % len(_MARKERS)]}


def panels(rows: int, columns: int, height: float = 2.9, **options: Any) -> tuple[Figure, Any]:
    figure = Figure((max(6.0, 1.2 + 2.7 * columns), 0.4 + height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def log_axis(ax: Any, which: str) -> None:
    """A logarithmic axis with plain numbers."""
    getattr(ax, f"set_{which}scale")("log")
    axis = getattr(ax, f"{which}axis")
    low, high = axis.get_view_interval()
    steps = [1] if high > 60 * low else [1, 3] if high > 15 * low else [1, 2, 5]
    locator = ticker.LogLocator(subs=steps) if high > 4 * low else ticker.MaxNLocator(4)
    axis.set_major_locator(locator)
    axis.set_major_formatter(lambda value, _: number(value))
    axis.set_minor_formatter(ticker.NullFormatter())


def dots(ax: Any, labels: Labels, summary: pd.DataFrame, methods: Sequence[str]) -> None:
    """One line per method, at its mean ± `sd`, or else from `low` to `high`."""
    for row in summary.dropna(subset="mean").itertuples():
        if "sd" in summary:
            reach = np.nan_to_num(row.sd)
            error = [[min(reach, 0.9 * row.mean) if row.mean > 0 else reach], [reach]]
        else:
            error = np.nan_to_num([[row.mean - row.low], [row.high - row.mean]]).tolist()
        ax.errorbar(row.mean, methods.index(row.method), xerr=error, **look(labels, row.method))
    ax.set_yticks(range(len(methods)), [labels.method(name) for name in methods])
    ax.set_ylim(len(methods) - 0.4, -0.6)


def curve(ax: Any, rows: pd.DataFrame, x: str, y: str, by: str | None = None, **style: Any) -> None:
    """The mean of y against that of x for each value of `by`, with bars over the repeats' range."""
    groups = rows.dropna(subset=y).groupby(by or x)
    mean, low, high = (groups[y].agg(how) for how in ("mean", "min", "max"))
    bars = np.clip([mean - low, high - mean], 0, None)
    ax.errorbar(groups[x].mean(), mean, yerr=bars, elinewidth=0.7, **style)


def legend(figure: Figure, columns: int = 3) -> None:
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, names = ax.get_legend_handles_labels()
        entries |= dict(zip(names, handles, strict=True))
    figure.legend(
        [*entries.values()], [*entries], loc="outside lower center", ncols=columns, handlelength=3
    )
