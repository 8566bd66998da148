"""One look for all figures: a method keeps its colour, and users' text is never markup."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager, ticker
from matplotlib.figure import Figure
from PIL import Image

from mklrepro.report.formats import number
from mklrepro.report.labels import Labels

# Okabe and Ito's colours, then Paul Tol's: both sets are made for colour-blind readers.
OKABE_ITO = ["#D55E00", "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#CC79A7"]
_TOL = ["#88CCEE", "#332288", "#44AA99", "#117733", "#999933", "#882255", "#AA4499", "#CC6677"]
_COLOURS = [*OKABE_ITO, *_TOL, "#000000", "#663333"]
_REUSED = _COLOURS[4:]  # The first four methods are in most figures, and keep their own.
_MARKERS = "osD^vP"
GREY, BAND = "#666666", "#E4E4E4"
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
            "figure.titlesize": 10,
            "figure.labelsize": 9,
            "pdf.fonttype": 42,
        }
    )


def png(figure: Figure) -> bytes:
    """With 256 colours, which a plot does not miss, it takes a third of the room."""
    figure.savefig(full := io.BytesIO(), format="png", pil_kwargs={"compress_level": 0})
    figure.set_layout_engine("none")  # The layout is slow, and done.
    image = Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    image.save(small := io.BytesIO(), "png")
    return small.getvalue()


def pdf(figure: Figure) -> bytes:
    """Without a date inside, the same results give the same bytes."""
    figure.savefig(content := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return content.getvalue()


def colour(number: int) -> str:
    return [OKABE_ITO[1], OKABE_ITO[0], *_COLOURS[3:]][number % (len(_COLOURS) - 1)]


def note_figure(text: str) -> Figure:
    (figure := Figure((6, 0.6))).text(0.5, 0.5, text, ha="center", va="center")
    return figure


def look(labels: Labels, method: str) -> dict[str, str]:
    """Colour and marker, by the method's place in the config. Yardsticks are grey."""
    names = list(labels.methods)
    if method not in names:
        return {"color": GREY, "marker": "X"}
    place = names.index(method)
    own = _COLOURS[place] if place < len(_COLOURS) else _REUSED[place % len(_REUSED)]
    return {"color": own, "marker": _MARKERS[place % len(_MARKERS)]}


def panels(rows: int, columns: int, height: float = 2.9, **options: Any) -> tuple[Figure, Any]:
    figure = Figure((max(6.0, 1.2 + 2.7 * columns), 0.4 + height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def log_axis(ax: Any, which: str) -> None:
    """A logarithmic axis with plain numbers."""
    getattr(ax, f"set_{which}scale")("log")
    axis = getattr(ax, f"{which}axis")
    low, high = axis.get_view_interval()
    steps = [1] if high > 60 * low else [1, 3] if high > 15 * low else [1, 2, 5]
    locator = (
        ticker.LogLocator(subs=steps)
        if high > 4 * low
        else ticker.MaxNLocator(5, steps=[1, 2, 5, 10])
    )
    axis.set_major_locator(locator)
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(lambda value, _: number(value))


def dots(ax: Any, labels: Labels, summary: pd.DataFrame, methods: Sequence[str]) -> None:
    """One line per method, with a marker at its `mean` and a bar from `low` to `high`."""
    for row in summary.dropna(subset="mean").itertuples():
        style, place = look(labels, row.method), methods.index(row.method)
        ax.plot([row.low, row.high], [place, place], color=style["color"])
        ax.plot(row.mean, place, clip_on=False, **style)
    ax.set_yticks(range(len(methods)), [labels.method(name) for name in methods])
    ax.set_ylim(len(methods) - 0.4, -0.6)


def curve(ax: Any, rows: pd.DataFrame, x: str, y: str, by: str | None = None, **style: Any) -> None:
    """The mean of y against that of x for each value of `by`, with bars over the repeats' range.

    Markers are hollow, so that none hides another.
    """
    groups = rows.dropna(subset=y).groupby(by or x)
    mean, low, high = (groups[y].agg(how) for how in ("mean", "min", "max"))
    style = {"fillstyle": "none", "markersize": 6 if len(mean) > 1 else 10, "lw": 1.1} | style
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
