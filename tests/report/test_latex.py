"""Tables as LaTeX. The slow tests need pdfLaTeX, with booktabs and longtable."""

import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from mklrepro.report.formats import Table

REFERENCE = Path(__file__).parents[2] / "results/reference"
NAMES = [
    "β-hCG ≥5",
    r"50%_a \input{x} $y$ #1 & ~^",
    "淋巴 возраст",
    "Größe µm² ±",
    "[a]*",
    "W" * 90,
]


def awkward(rows, columns):
    shown = {"Data set": NAMES[0], NAMES[1]: [NAMES[k % 6] for k in range(rows)]}
    shown |= {f"{NAMES[j % 6]} {j}": "-1,234.5 ± 10.25" for j in range(columns)}
    return Table(" ".join(NAMES), pd.DataFrame(), pd.DataFrame(shown), {f"{NAMES[0]} 0": {0}})


def test_a_table_has_a_caption_a_label_aligned_numbers_and_no_command_of_the_users():
    tex = awkward(2, 1).tex("mine")
    assert r"\caption[" in tex and r"\label{tab:mine}" in tex and r"\input" not in tex
    assert r"$\beta$-hCG $\geq$5" in tex and r"\textbf{$-$1,234} & \textbf{.5 $\pm$ 10.25}" in tex
    assert "begin{longtable}" not in tex and "begin{longtable}" in awkward(60, 1).tex("mine")


def test_the_reference_pdfs_embed_no_type_3_font():
    files = list(REFERENCE.glob("figures/*.pdf"))
    assert files and not [path.name for path in files if b"/Type3" in path.read_bytes()]


def test_the_reference_results_stay_under_10_mb():
    assert sum(path.stat().st_size for path in REFERENCE.rglob("*.*")) < 10e6


@pytest.mark.slow
@pytest.mark.parametrize("size", [10, 12])
def test_every_table_fits_an_a4_article(tmp_path, size):
    tables = [path.read_text() for path in sorted(REFERENCE.glob("tables/*.tex"))]
    assert len(tables) > 20
    tables += [awkward(*shape).tex(f"own-{k}") for k, shape in enumerate([(3, 1), (9, 9), (90, 3)])]
    head = rf"\documentclass[a4paper,{size}pt]{{article}}\usepackage{{booktabs,longtable}}"
    body = "\n\\clearpage\n".join(tables)
    (tmp_path / "all.tex").write_text(f"{head}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
    for _ in range(3):  # A long table learns its widths from the run before.
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "all.log").read_text(errors="replace")
    assert run.returncode == 0, log[-2000:]
    assert re.findall(r"Overfull.*|Float too large.*|Missing character.*", log) == []
