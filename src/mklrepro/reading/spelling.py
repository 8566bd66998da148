"""When two cells or names are the same."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any


def tidy(cell: Any) -> str:
    """A cell's text, with single spaces and composed accents."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(unicodedata.normalize("NFC", str(cell)).replace("\u200b", "").split())


def fold(cell: Any) -> str:
    """The key under which spellings of one name or category agree."""
    return unicodedata.normalize("NFKC", tidy(cell)).casefold().replace("−", "-")


def name_key(name: str) -> str:
    """The key under which spellings of one column name agree: Node count and node_count."""
    return re.sub(r"[ _-]+", " ", fold(name))


def match(text: Any, known: list[str]) -> str | None:
    """The one of `known` that is spelled exactly so, or else the only one that agrees."""
    if (exact := tidy(text)) in known:
        return exact
    agreeing = [name for name in known if fold(name) == fold(text)]
    return agreeing[0] if len(agreeing) == 1 else None


def is_blank(row: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)
