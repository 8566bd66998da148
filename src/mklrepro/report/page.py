"""A report: one page that needs no other file."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from mklrepro.report.formats import Table


@dataclass
class Items:
    sentences: Sequence[str]
    heading: str = ""


@dataclass
class Exhibit:
    """A table, a PNG figure with its caption, or both. With `folded`, that title hides them."""

    name: str
    table: Table | None = None
    figure: bytes | None = None
    caption: str = ""
    folded: str = ""


@dataclass
class Verdict:
    """`parts` are the verdicts on the parts of a claim, if it has several."""

    variant: str
    verdict: str
    sentence: str
    parts: Sequence["Verdict"] = ()
    notes: Sequence[str] = ()


@dataclass
class JudgedClaim:
    id: str
    source: str
    short: str
    text: str
    test: str
    verdicts: list[Verdict] = field(default_factory=list)
    on_real_data: list[Verdict] = field(default_factory=list)
    figure: Exhibit | None = None
    data: Exhibit | None = None


@dataclass
class Board:
    """All verdicts at a glance."""

    claims: Sequence[JudgedClaim]


@dataclass
class Section:
    """Among the blocks, a string is a paragraph."""

    heading: str
    blocks: Sequence[str | Items | Exhibit | JudgedClaim | Board]


@dataclass
class Page:
    """`kind` tells a command its own pages from other files."""

    kind: str
    title: str
    lead: str
    sections: Sequence[Section]
    footer: str

    def html(self) -> str:
        environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
        environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
        environment.filters["kind"] = lambda block: type(block).__name__
        # A PNG file has its width at this place.
        environment.filters["pixels"] = lambda content: int.from_bytes(content[16:20])
        template = Path(__file__).with_name("page.html").read_text("utf-8")
        return environment.from_string(template).render(vars(self))


def mark(kind: str) -> bytes:
    """What stands near the start of each page of this kind."""
    return f"mklrepro {kind}".encode()
