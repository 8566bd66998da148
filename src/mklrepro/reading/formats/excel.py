"""Workbooks, with the types that their cells declare."""

import io
import warnings
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from mklrepro.errors import InputError
from mklrepro.reading.formats.contents import Contents, Rows, check_size


class _Sheet(NamedTuple):
    """`merged` holds (top, bottom, left, right), as slices count. `uncomputed` names cells."""

    name: str
    is_visible: bool
    rows: list[list[Any]]
    merged: list[tuple[int, int, int, int]]
    uncomputed: list[str]


def read_excel(path: Path, raw: bytes, name: str | None) -> Contents:
    try:
        sheets = list(_xlsx_sheets(path, raw) if raw.startswith(b"PK") else _xls_sheets(raw))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The Excel readers share no base class for their errors.
        raise InputError(f"{path} is binary, and not an Excel workbook ({error}).") from None
    if not sheets:
        return Contents(iter([]), "Excel")
    sheet = _chosen(path, sheets, name)
    if sheet.uncomputed:
        raise InputError(
            f"{path}, cell {sheet.uncomputed[0]}: its formula has no stored value."
            " Open the workbook in a spreadsheet program, and save it there."
        )
    rows = _unmerged([list(map(_cell, row)) for row in sheet.rows], sheet.merged)
    return Contents(iter([Rows(range(1, len(rows) + 1), rows)]), f"Excel, sheet {sheet.name!r}")


def _chosen(path: Path, sheets: list[_Sheet], name: str | None) -> _Sheet:
    """A hidden sheet is read only by its name, and one with a lone row or column is a note."""
    visible = [sheet for sheet in sheets if sheet.is_visible] or sheets
    filled = [
        s for s in visible if sum(sum(c not in (None, "") for c in r) > 1 for r in s.rows) > 1
    ]
    found = filled or visible[:1] if name is None else [s for s in sheets if s.name == name]
    if len(found) != 1:
        names = ", ".join(repr(sheet.name) for sheet in found or sheets)
        raise InputError(f"{path} has the sheets {names}. Name one with --sheet.")
    return found[0]


def _cell(value: Any) -> Any:
    return value if type(value) in (int, float) else "" if value is None else str(value).strip()


def _unmerged(rows: list[list[Any]], merged: Iterable[tuple[int, ...]]) -> list[list[Any]]:
    """A merged cell's value stands in all its places, unless it is a title, alone in its row."""
    for top, bottom, left, right in merged:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        is_title = right - left > 1 and sum(cell != "" for cell in rows[top]) == 1
        for row in [] if is_title else rows[top:bottom]:
            row[left:right] = [rows[top][left]] * len(row[left:right])
    return rows


def _xlsx_sheets(path: Path, raw: bytes) -> Iterable[_Sheet]:
    import openpyxl

    entries = zipfile.ZipFile(io.BytesIO(raw)).infolist()
    check_size(path, sum(entry.file_size for entry in entries), " unpacked")
    with warnings.catch_warnings(action="ignore"):  # They are about styles.
        values = openpyxl.load_workbook(io.BytesIO(raw), data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(raw), read_only=True)
        for sheet in values.worksheets:
            # Formatted but empty cells can reach to the last row, so only those with values count.
            filled = {at: c for at, c in sheet._cells.items() if c.value is not None}
            height, width = (max((at[k] for at in filled), default=0) for k in (0, 1))
            check_size(path, height * width, " as a grid")
            rows: list[list[Any]] = [[None] * width for _ in range(height)]
            for (line, column), cell in filled.items():
                rows[line - 1][column - 1] = None if cell.data_type == "e" else cell.value
            formulas[sheet.title].reset_dimensions()
            stored = (
                sheet[cell.coordinate]
                for row in formulas[sheet.title].rows
                for cell in row
                if cell.data_type == "f"
            )
            uncomputed = [c.coordinate for c in stored if c.value is None and c.data_type == "n"]
            ranges = sheet.merged_cells.ranges
            merged = [(r.min_row - 1, r.max_row, r.min_col - 1, r.max_col) for r in ranges]
            yield _Sheet(sheet.title, sheet.sheet_state == "visible", rows, merged, uncomputed)


def _xls_sheets(raw: bytes) -> Iterable[_Sheet]:
    """Pandas is dropping xlrd, and the reader that it offers instead panics on a damaged file."""
    import xlrd

    book = xlrd.open_workbook(file_contents=raw, logfile=io.StringIO(), formatting_info=True)

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            with suppress(OverflowError):
                moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
                return moment.time() if 0 <= cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return None
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    for sheet in book:
        rows = [list(map(value, row)) for row in sheet]
        yield _Sheet(sheet.name, not sheet.visibility, rows, sheet.merged_cells, [])
