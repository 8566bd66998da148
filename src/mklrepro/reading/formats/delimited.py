"""Text with a separator between its cells."""

import csv
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, TextIO

import clevercsv

from mklrepro.errors import InputError
from mklrepro.reading.formats.contents import Contents, Rows

_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_BATCH_ROWS = 500
_LINE_END = re.compile(r"\r\n?|\n")


def read_delimited(
    path: Path, stream: TextIO, start: str, encoding: str, separator: str | None
) -> Contents:
    above = 0
    if declared := re.match(r'"?sep=(.)"?[\r\n]', start):
        separator, above = separator or declared[1], 1
        stream.readline()
    separator = separator or _sniffed(start)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    how = f"text in {encoding}, separated by {_NAMES.get(separator, repr(separator))}"
    return Contents(_batches(path, reader, above), how, separator)


def _sniffed(start: str) -> str:
    lines = [line for line in _LINE_END.split(start) if line.strip() and line[0] != "#"][:60]
    # Spaces beside another separator only pad, and a run of them is one separator.
    sample = re.sub(r" *([,;\t|\n]) *", r"\1", re.sub(" +", " ", "\n".join(lines).strip(" ")))
    # Words alone are one column. Commas beside a semicolon in every line are punctuation.
    candidates = [mark for mark in _NAMES if mark != " " or re.search(r"\d", sample)]
    if all(re.search(r";\S", re.sub(r'"[^"]*"', "q", line)) for line in lines):
        candidates = [";", "\t"]
    dialect = clevercsv.Sniffer().sniff(sample, candidates) if sample else None
    return (dialect and dialect.delimiter) or ","


def _batches(path: Path, reader: Any, above: int) -> Iterator[Rows]:
    while True:
        first = reader.line_num + 1 + above
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, _BATCH_ROWS))
        except csv.Error as error:
            line = _lines(first, rows)[-1]
            raise InputError(f"{path}, line {line}: {error}. Is a quote left open?") from None
        if not rows:
            return
        if reader.line_num + above == first + len(rows) - 1:
            yield Rows(range(first, first + len(rows)), rows)
            continue
        lines = _lines(first, rows)[:-1]
        for line, row in zip(lines, rows, strict=True):
            if any(_swallows_rows(row, j, reader.dialect.delimiter) for j in range(len(row))):
                raise InputError(
                    f"{path}, line {line}: a quote is left open, so one cell swallows the rows"
                    " below. Close or remove it."
                )
        yield Rows(lines, rows)


def _lines(first: int, rows: list[list[str]]) -> list[int]:
    heights = (1 + len(_LINE_END.findall(" ".join(row))) for row in rows)
    return list(accumulate(heights, initial=first))


def _swallows_rows(row: list[str], j: int, separator: str) -> bool:
    """A cell may hold lines of prose, whose commas have spaces after them, but no rows of cells."""
    inner = [line for line in _LINE_END.split(row[j])[1:] if line.strip()]
    counts = [len(re.findall(f"{re.escape(separator)}(?! [^\\W\\d])", line)) for line in inner]
    if not counts or separator == " ":
        return len(counts) > 2
    if len(counts) > 1:
        return min(counts[:-1]) >= max(len(row) - 1, 1)
    return counts[0] >= max(j, 1)
