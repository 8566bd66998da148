"""What stands under a table, and is no data."""

from collections.abc import Iterable, Iterator
from typing import Any

from mklrepro.reading.formats.contents import Contents, Rows
from mklrepro.reading.spelling import fold, is_blank

_SUMMARIES = {"total", "totals", "grand total", "sum", "合计", "总计", "mean", "average", "sd"}


def is_note(cell: Any) -> bool:
    return isinstance(cell, str) and (" " in cell.strip() or cell.startswith(("#", "*")))


def without_footer(batches: Iterable[Rows], notes: list[str]) -> Iterator[Rows]:
    """Notes under the table, each alone in its row, and rows of totals or means."""
    lines: list[int] = []
    rows: list[list[Any]] = []
    for batch in batches:
        if len(batch.cells) > 20:
            yield Rows(lines, rows)
            lines, rows = [], []
        lines += batch.lines
        rows += batch.cells
    while rows and len(filled := [c for c in rows[-1] if not is_blank([c])]) == 1 < len(rows[-1]):
        if not is_note(filled[0]) or filled[0] != rows[-1][0] or len(rows) == 1:
            break
        notes.append(f"Line {lines.pop()} is left out, as a note under the table (--skip).")
        rows.pop()
    while len(rows) > 1 and _is_summary(rows[-1]) and _is_alone(rows):
        notes.append(f"Line {lines.pop()} is left out, as a row of totals or means (--skip).")
        rows.pop()
    yield Rows(lines, rows)


def may_end_in_a_footer(contents: Contents) -> bool:
    last = contents.text[-10_000:].decode(errors="replace").rstrip().rpartition("\n")[2]
    cells = [cell.strip('" ') for cell in last.split(contents.separator)]
    return is_blank(cells[1:]) or _is_summary(cells)


def _is_alone(rows: list[list[Any]]) -> bool:
    """A word that its column holds again is a category, such as a total gastrectomy."""
    j = next(j for j, cell in enumerate(rows[-1]) if cell != "")
    return [fold(row[j]) for row in rows].count(fold(rows[-1][j])) == 1


def _is_summary(row: list[Any]) -> bool:
    return fold(next((cell for cell in row if cell != ""), "")).rstrip(":") in _SUMMARIES
