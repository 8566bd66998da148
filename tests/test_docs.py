"""The manual against the reference results and the code."""

import doctest
import inspect
import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import mklrepro

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()
TABLES = ROOT / "results/reference/tables"


@pytest.mark.parametrize("name", ["paper", "paper_perceptrons"])
def test_readme_shows_the_reference_table(name):
    lines = re.sub(" +", " ", (TABLES / f"{name}.md").read_text()).splitlines()
    assert len(lines) > 12 and all(line in README for line in lines[2:] if line.startswith("|"))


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


@pytest.mark.parametrize("name", [name for name in mklrepro.__all__ if name[0].isupper()])
def test_a_docstring_has_every_parameter_and_an_example_that_runs(name):
    text = inspect.getdoc(kind := getattr(mklrepro, name))
    listed = re.findall(r"\w+", " ".join(re.findall(r"^(\w.*) : ", text, re.MULTILINE)))
    assert set(inspect.signature(kind).parameters) <= set(listed)
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed


def test_conda_pins_each_dependency_as_pip_does():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = (ROOT / "envs/requirements.txt").read_text()
    conda = (ROOT / "envs/environment.yaml").read_text()
    for name in (re.match(r"[\w-]+", line)[0] for line in needed):
        version = re.search(rf"^{name}==(\S+)", pins, re.MULTILINE)[1]  # The first is for 3.11.
        assert f"- {name}=={version}\n" in conda
