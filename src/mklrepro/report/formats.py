"""A table as CSV, Markdown or LaTeX. Whatever a cell holds, it stays text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.report.columns import ShownColumn
from mklrepro.report.latex import latex_table

# As a table's first column, these head their rows, which leaves room for the numbers.
_GROUPING = ("Data set", "Split")


@dataclass
class Table:
    """`data` has the numbers, tidy, for the CSV file. `shown` has them as text, for readers.

    `bold` has the rows to stress in each column of `shown`, by number.
    """

    caption: str
    data: pd.DataFrame
    shown: pd.DataFrame
    bold: dict[str, set[int]] = field(default_factory=dict)

    def csv(self) -> str:
        return spreadsheet_csv(self.data)

    def md(self) -> str:
        cells = self.shown.map(markdown_text).reset_index(drop=True)
        for name, rows in self.bold.items():
            cells.loc[list(rows), name] = "**" + cells.loc[list(rows), name] + "**"
        cells = cells.rename(columns=markdown_text)
        layout = cells.to_markdown(index=False, tablefmt="github", disable_numparse=True)
        return f"{layout}\n\n{markdown_text(self.caption)}\n"

    def tex(self, name: str) -> str:
        return latex_table(name, self.caption, self.columns(), self.groups())

    def columns(self) -> list[ShownColumn]:
        """Without the one that heads the rows."""
        items = list(self.shown.items())[self._is_grouped :]
        return [ShownColumn(name, list(cells), self.bold.get(name, set())) for name, cells in items]

    def groups(self) -> list[str]:
        """Each row's heading, which may be empty."""
        return list(self.shown.iloc[:, 0]) if self._is_grouped else [""] * len(self.shown)

    @property
    def _is_grouped(self) -> bool:
        return self.shown.columns[0] in _GROUPING and self.shown.shape[1] > 1


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#])", r"\\\1", " ".join(text.split()))


def spreadsheet_csv(frame: pd.DataFrame, separator: str = ",") -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def defuse(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and re.match(r"\s*[=@+-]", cell)
        return f"'{cell}" if is_formula and not re.fullmatch(r"[+-][\d.]*", cell) else cell

    safe = frame.map(defuse).rename(columns=defuse)
    return safe.to_csv(sep=separator, index=False, float_format="%.6g", lineterminator="\n")


def number(value: float) -> str:
    """Three significant digits, with no exponent at ordinary sizes."""
    if np.isnan(value):
        return "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:z.3g}"


def mean_sd(mean: float, sd: float, digits: int | None = None) -> str:
    if np.isnan(mean):
        return "–"
    if np.isnan(sd) and float(mean).is_integer():
        digits = 0
    if digits is None:
        digits = int(np.clip(2 - np.floor(np.log10(abs(mean) or 1)), 0, 4))
    return f"{mean:.{digits}f}" + ("" if np.isnan(sd) else f" ± {sd:.{digits}f}")


def with_interval(estimate: Iterable[float], digits: int, sign: str = "") -> str:
    value, low, high = estimate
    value_text, low_text, high_text = (f"{x:{sign}z.{digits}f}" for x in (value, low, high))
    if np.isnan(value):
        return "–"
    return value_text if np.isnan(low) else f"{value_text} ({low_text} to {high_text})"


def effect(row: Any) -> str:
    unit = "×" if row["unit"] == "×" else f" {row['unit']}"
    text, low, high = f"{number(row['effect'])}{unit}", number(row["low"]), number(row["high"])
    if np.isinf([row["low"], row["high"]]).all():
        return f"{text} (both sides were stopped)"
    if np.isinf(row["high"]):
        return f"at least {text} (from {low})"
    if np.isinf(row["low"]):
        return f"at most {text} (up to {high})"
    return text if np.isnan(row["low"]) else f"{text} ({low} to {high})"
