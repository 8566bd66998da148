"""Run the benchmarks, and write their tables and plot. A part that is on disk is not rerun."""

import argparse
import warnings
from pathlib import Path

import pandas as pd

from benchmarks import (
    easy_mkl,
    fit_command,
    many_kernels,
    missing,
    mkl,
    perceptrons,
    reading,
    risk,
    search,
    truths,
    wide_views,
)
from benchmarks.plot import plot
from mklrepro.files import atomic, write_text
from mklrepro.protocol.records import hardware
from mklrepro.report.formats import Table, number

PARTS = {
    "mkl": mkl.measure,
    "easy_mkl": easy_mkl.measure,
    "perceptrons": perceptrons.measure,
    "search": search.measure,
    "many_kernels": many_kernels.measure,
    "fit_command": fit_command.measure,
    "wide_views": wide_views.measure,
    "reading": reading.measure,
    "risk": risk.measure,
    "risk_ebm": risk.measure_default_ebm,
    "risk_sizes": risk.measure_sizes,
    "risk_priors": truths.measure_priors,
    "risk_intervals": truths.measure_intervals,
    "risk_fit": truths.measure_fit,
    "risk_pairs": truths.measure_pairs,
    "missing_loss": missing.measure_loss,
    "missing_intervals": missing.measure_intervals,
    "examinations": missing.measure_examinations,
}
PLOTS = {"mkl": plot, "examinations": missing.plot}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--out", type=Path, default=Path("results/benchmarks"))
options = parser.parse_args()

for part in options.parts:
    if not (path := options.out / f"{part}.csv").exists():
        rows = []
        with warnings.catch_warnings():  # A part's filters must not silence the later parts.
            for row in PARTS[part]():
                print(row, flush=True)
                rows.append(row)
        data = pd.DataFrame(rows)
        shown = data.map(lambda cell: cell if isinstance(cell, str) else number(cell))
        table = Table(f"{PARTS[part].__doc__} {hardware()}.", data, shown)
        write_text(path.with_suffix(".md"), table.md())
        write_text(path, table.csv())
    if part in PLOTS:
        with atomic(path.with_suffix(".png")) as scratch:
            PLOTS[part](pd.read_csv(path)).savefig(scratch, format="png")
