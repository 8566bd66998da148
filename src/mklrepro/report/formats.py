"""A table as CSV, Markdown or LaTeX. Whatever a cell holds, it stays text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

_LATEX = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
    **{"±": r"$\pm$", "×": r"$\times$", "–": "--", "ρ": r"$\rho$", "²": r"$^2$"},
    **{"≥": r"$\geq$"},
}


@dataclass
class Table:
    """`data` has the numbers, tidy, for the CSV file. `shown` has them as text, for readers."""

    caption: str
    data: pd.DataFrame
    shown: pd.DataFrame

    def csv(self) -> str:
        return spreadsheet_csv(self.data)

    def md(self) -> str:
        cells = self._escaped(markdown_text)
        layout = cells.to_markdown(index=False, tablefmt="github", disable_numparse=True)
        return f"{layout}\n\n{markdown_text(self.caption)}\n"

    def tex(self) -> str:
        widths = [max((len(cell) for cell in cells), default=0) for _, cells in self.shown.items()]
        columns = "".join("p{4cm}" if width > 32 else "l" for width in widths)
        styler = self._escaped(latex_text).style.hide(axis="index")
        return styler.to_latex(column_format=columns, hrules=True, caption=latex_text(self.caption))

    def _escaped(self, escape: Callable[[str], str]) -> pd.DataFrame:
        return self.shown.map(escape).rename(columns=escape)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#])", r"\\\1", " ".join(text.split()))


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(c, c) for c in " ".join(text.split()))


def spreadsheet_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def defuse(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and re.match(r"\s*[=@+-]", cell)
        return f"'{cell}" if is_formula and not re.fullmatch(r"[+-][\d.]*", cell) else cell

    safe = frame.map(defuse).rename(columns=defuse)
    return safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")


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
