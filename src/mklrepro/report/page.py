"""report.html: one page that needs no other file."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from mklrepro.report.formats import Table


@dataclass
class Remark:
    """On one part of a claim."""

    variant: str
    verdict: str
    sentence: str


@dataclass
class Verdict:
    variant: str
    verdict: str
    sentence: str
    parts: list[Remark]
    notes: list[str]


@dataclass
class JudgedClaim:
    """`exhibit` names the table or figure with its data."""

    id: str
    source: str
    short: str
    text: str
    test: str
    exhibit: str
    verdicts: list[Verdict]
    on_real_data: list[Verdict] = field(default_factory=list)


@dataclass
class Exhibit:
    """A table, a figure with its caption, or both."""

    name: str
    table: Table | None = None
    figure: Path | None = None
    caption: str | None = None


@dataclass
class Page:
    note: str
    claims: list[JudgedClaim]
    how_judged: str
    findings: list[str]
    sections: dict[str, list[Exhibit]]
    choices: dict[str, str]
    limits: list[str]
    footer: str

    def html(self) -> str:
        environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
        environment.filters["base64"] = lambda path: base64.b64encode(path.read_bytes()).decode()
        template = Path(__file__).with_name("page.html").read_text("utf-8")
        return environment.from_string(template).render(vars(self))
