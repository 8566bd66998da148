"""The manual against the reference results and the code."""

import re
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()
TABLES = ROOT / "results/reference/tables"


def test_readme_shows_the_reference_accuracies():
    reference = re.sub(" +", " ", (TABLES / "accuracy.md").read_text())
    rows = re.findall(r"^\|.* ± .*\|$", README, re.MULTILINE)
    assert len(rows) >= 6
    for row in rows:
        assert f"| Lymph nodes (synthetic) {row}" in reference


def test_readme_shows_all_fifteen_reference_verdicts():
    claims, real = (pd.read_csv(TABLES / f"{name}.csv") for name in ("claims", "real_claims"))
    assert claims["id"].nunique() == 15
    for row in claims.itertuples():
        for on_real in real.loc[real["id"] == row.id, "verdict"].tolist() or ["not tested"]:
            assert f"| {row.id} | {row.claim} | {row.verdict} | {on_real} |" in README


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_api_examples_run():
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL):
        exec(code, names)
    assert names["model"].best_score_ > 0.7
