"""A panel per indicator, with its effect on the log-odds."""

import json
import textwrap
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mklrepro.data.lymph_nodes import true_effect
from mklrepro.replication.results import Results
from mklrepro.report.style import colour, legend, panels

_MOST, _MOST_LEVELS = 18, 12


def effect_grid(results: Results, experiment: str, method: str) -> Figure:
    """On synthetic data, the true effect lies behind each."""
    rows, data = results.experiment(experiment), results.data
    settings = results.config.dataset_settings[results.primary]
    for column in ("indicator", "level"):
        rows[column] = rows[column].map(lambda name: json.loads(name)[0], na_action="ignore")
    groups, is_binary = list(rows.groupby("indicator", sort=False)), rows["output"].max() == 0
    shown, columns = groups[:_MOST], min(len(groups), 3)
    figure, axes = panels(ceil(len(shown) / columns), columns, height=1.6, sharey=True)
    for ax, (name, part) in zip(axes.flat, shown, strict=False):
        for output, line in part.groupby("output"):
            label = "Learned" if is_binary else data.class_names[output]
            _effect(ax, line, color=colour(output), label=label)
        if settings.is_synthetic:
            points = part["level"].fillna(part["value"])
            truth = true_effect(data.X, settings.scenario, name, points)
            style = {"color": "#B0B0B0", "lw": 4, "markersize": 9, "zorder": 1.5, "label": "True"}
            _effect(ax, part.assign(log_odds=truth).drop(columns="sd", errors="ignore"), **style)
        ax.set_xlabel(textwrap.fill(name, 28, max_lines=2))
        ax.axhline(0, color="black", lw=0.5)
    for ax in axes.flat[len(shown) :]:
        ax.remove()
    figure.supylabel(f"Log-odds of {data.classes[1]}" if data.classes and is_binary else "Log-odds")
    more = f" (the first {len(shown)} of {len(groups)})" if len(groups) > len(shown) else ""
    labels = results.labels
    figure.suptitle(f"{labels.method(method)}, {labels.dataset(results.primary)}{more}")
    if settings.is_synthetic or not is_binary:
        legend(figure)
    return figure


def _effect(ax: Any, line: pd.DataFrame, **style: Any) -> None:
    if has_levels := line["level"].notna().any():
        line = line.loc[line["log_odds"].abs().nlargest(_MOST_LEVELS).index.sort_values()]
    x, y = np.arange(len(line)) if has_levels else line["value"], line["log_odds"]
    ax.plot(x, y, "o" if has_levels or len(x) == 1 else "-", **style)
    if "sd" in line:
        band, look = (y - 1.96 * line["sd"], y + 1.96 * line["sd"]), {"color": style["color"]}
        if has_levels:
            ax.vlines(x, *band, lw=1, **look)
        else:
            ax.fill_between(x, *band, alpha=0.2, lw=0, **look)
    if has_levels:
        names = [name if len(name) <= 14 else f"{name[:13]}…" for name in line["level"]]
        slant = {"rotation": 40, "ha": "right"} if len("".join(names)) > 22 else {}
        ax.set_xticks(x, names, fontsize=8, **slant)
        ax.set_xlim(-0.5, len(x) - 0.5)
