"""From a file's rows to its named columns of cells."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from mklrepro.errors import InputError
from mklrepro.reading.bulk import parse_in_bulk
from mklrepro.reading.column import Parsed
from mklrepro.reading.footer import is_note, may_end_in_a_footer, without_footer
from mklrepro.reading.formats.contents import Contents, Rows
from mklrepro.reading.header import Header, find_header, is_comment
from mklrepro.reading.options import Options
from mklrepro.reading.spelling import is_blank, tidy

_TOP_ROWS = 200


@dataclass
class Grid:
    """Text is packed, with NUL between cells: Python needs 50 bytes more for each on its own.

    A case stands on one of `lines`, which are the file's columns if `place` says so.
    """

    columns: dict[str, str | list[Any] | Parsed]
    lines: np.ndarray
    place: str
    notes: list[str]


def read_grid(path: Path, contents: Contents, options: Options) -> Grid:
    first = list(_first_batches(contents.batches))
    header = _header(path, first, contents, options)
    notes = [*contents.notes]
    if not contents.has_header and header.lines != [1]:
        notes.append(f"The header is on line {', '.join(map(str, header.lines))} (--header).")
    for line in header.units:
        notes.append(f"Line {line} is left out, as a row of units or labels (--skip).")
    data = partial(_data, path, header=header, options=options, is_declared=contents.has_header)
    batches: Iterable[Rows] = map(data, chain(first, contents.batches))
    sample = next(filter(lambda batch: batch.cells, map(data, first)), Rows([], []))
    if not (options.transpose or options.skip or may_end_in_a_footer(contents)):
        parsed = parse_in_bulk(contents, header.names, sample, options)
        if parsed:
            return Grid(_named(path, header, header.names, parsed[0]), parsed[1], "line", notes)
    if options.skip is None and not contents.has_header:
        batches = without_footer(batches, notes)
    names, place = header.names, "line"
    if options.transpose:
        (names, batches), place = _transposed(names, batches), "column"
    cells, lines = _gathered(path, batches, is_text=contents.separator is not None)
    return Grid(_named(path, header, names, cells), lines, place, notes)


def _gathered(path: Path, batches: Iterable[Rows], is_text: bool) -> tuple[list[Any], np.ndarray]:
    lines, parts = [], []
    for batch in filter(lambda batch: batch.cells, batches):
        lines.append(np.array(batch.lines))
        columns = zip(*batch.cells, strict=True)
        parts.append(list(map("\0".join, columns)) if is_text else list(columns))
    if not lines:
        raise InputError(f"{path} has a header, but no rows.")
    join: Any = "\0".join if is_text else lambda pieces: list(chain(*pieces))
    cells, every = [join(pieces) for pieces in zip(*parts, strict=True)], np.concatenate(lines)
    if is_text and any(packed.count("\0") >= len(every) for packed in cells):
        raise InputError(f"{path} is binary in part: it holds NUL bytes.")
    return cells, every


def _first_batches(batches: Iterator[Rows]) -> Iterator[Rows]:
    wanted = _TOP_ROWS
    while wanted > 0 and (batch := next(batches, None)):
        yield batch
        wanted -= sum(not (is_blank(row) or is_comment(row)) for row in batch.cells)


def _header(path: Path, first: list[Rows], contents: Contents, options: Options) -> Header:
    rows = (pair for batch in first for pair in zip(*batch, strict=True))
    rows = (pair for pair in rows if not is_blank(pair[1]) and pair[0] not in (options.skip or ()))
    top = {line: list(map(tidy, row)) for line, row in islice(rows, 5 * _TOP_ROWS)}
    if not top:
        raise InputError(f"{path} is empty.")
    if contents.has_header:
        return Header(top[min(top)], [min(top)])
    return find_header(path, top, options, contents.separator)


def _data(path: Path, batch: Rows, header: Header, options: Options, is_declared: bool) -> Rows:
    """Without what stands above the data, blank rows, comments, and the header come again."""
    names, skipped = header.names, {*header.units, *(options.skip or ())}
    if _is_ordinary(batch, header) and skipped.isdisjoint(batch.lines):
        return batch
    lines, rows = [], []
    whole = (line for line, row in zip(*batch, strict=True) if not is_blank(row[1:]))
    last_whole = max(whole, default=0)
    for line, row in zip(*batch, strict=True):
        if line <= header.lines[-1] or line in skipped or (is_blank(row) and not is_declared):
            continue
        if all(tidy(cell) == name for cell, name in zip(row, names, strict=False)):
            continue
        if is_blank(row[1:]) and len(row) < len(names) and is_note(row[0]):
            if is_comment(row):
                continue
            if line > last_whole:  # It may be a note under the table.
                row = row + [""] * len(names)
        if len(row) < len(names) or not is_blank(row[len(names) :]):
            raise InputError(
                f"{path}, line {line}: this row has {len(row)} cells, "
                f"but the header on line {header.lines[-1]} has {len(names)}."
            )
        lines.append(line)
        rows.append(row[: len(names)])
    return Rows(lines, rows)


def _is_ordinary(batch: Rows, header: Header) -> bool:
    """A quick test that spares most rows of a large file the closer look."""
    if set(map(len, batch.cells)) != {len(header.names)} or batch.lines[0] <= header.lines[-1]:
        return False
    suspects = {"", header.names[0]}
    return not any(
        is_blank(row) or list(map(tidy, row[:3])) == header.names[:3]
        for row in batch.cells
        if row[0] in suspects
    )


def _transposed(names: list[str], batches: Iterable[Rows]) -> tuple[list[str], list[Rows]]:
    """The header names the cases, and becomes the column `sample`."""
    rows = [["sample", *names[1:]], *(row for batch in batches for row in batch.cells)]
    first, *cases = map(list, zip(*rows, strict=True))
    return list(map(tidy, first)), [Rows(range(2, len(cases) + 2), cases)]


def _named(path: Path, header: Header, names: list[str], cells: list[Any]) -> dict[str, Any]:
    def is_empty(column: Any) -> bool:
        if isinstance(column, Parsed):
            return bool(column.gaps().all())
        return not column.strip("\0 ") if isinstance(column, str) else is_blank(column)

    kept = [j for j, name in enumerate(names) if name or not is_empty(cells[j])]
    names = [names[j] or f"column {j + 1}" for j in kept]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{path}, line {header.lines[-1]}: {count} columns are named {name!r}."
            " Is that the header? --header names its line, or several to join."
        )
    return {name: cells[j] for name, j in zip(names, kept, strict=True)}
