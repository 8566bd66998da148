"""Find the header among a file's first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mklrepro.errors import InputError
from mklrepro.reading.column import MISSING
from mklrepro.reading.numbers import is_censored, split_unit
from mklrepro.reading.options import Options
from mklrepro.reading.spelling import fold

_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_NO_RESULT = {"nd", "nk", "nr", "unknown", "unk", "missing", "none", "notdone", "neg", "negative"}
# The rows that are not empty, by line.
Top = dict[int, list[str]]


class Header(NamedTuple):
    """`units` are the lines under it that describe the columns."""

    names: list[str]
    lines: list[int]
    units: Sequence[int] = ()


def find_header(path: Path, top: Top, options: Options, separator: str | None) -> Header:
    lines = list(options.header) or [_header_line(top)]
    if absent := [line for line in lines if line not in top]:
        raise InputError(f"{path} has no header on line {absent[0]}: it is empty, or too far down.")
    if separator == " " and top[lines[0]][0] == "#":  # As NumPy writes a header.
        top = top | {lines[0]: top[lines[0]][1:] or [""]}
    names = _joined([top[line] for line in lines])
    below = {line: row for line, row in top.items() if line > lines[-1] and not is_comment(row)}
    if _has_row_names(names, list(below.values()), separator):
        names.insert(0, "")
    if options.header:
        return Header(names, lines)
    if _mostly_numbers(names) or _is_like_the_rest(names, list(below.values())):
        held = "numbers" if _mostly_numbers(names) else "values"
        raise InputError(
            f"{path}, line {lines[0]}: this row holds {held}, not column names."
            f" Add a header, or set --header {lines[0]} if they are names."
        )
    further = _descriptions(below) if options.skip is None else []
    if not further and len(set(names)) < len(names) and lines[0] - 1 in top:
        further, lines = lines, [lines[0] - 1]  # A sparse row of groups looked like a title.
        names = [""] * len(names)
    if not further or _are_names(names):
        return Header(names, lines, further)
    # The first row names groups of columns. The names are in the next, or in all together.
    if _are_names(second := _joined([top[further[0]]])) and len(second) >= len(names):
        return Header(second, further[:1], further[1:])
    return Header(_joined([top[line] for line in lines + further]), lines + further)


def _is_like_the_rest(names: list[str], rows: list[list[str]]) -> bool:
    """Past the first, each cell is a number, or comes again in a row that is no copy of it."""
    rows = [row for row in rows if row[: len(names)] != names]
    is_value = [
        bool(_NUMBER.fullmatch(name)) or any(row[j : j + 1] == [name] != [""] for row in rows)
        for j, name in enumerate(names)
    ]
    return all(is_value[1:]) and sum(is_value) > 1 and not all(map(str.isdecimal, names[1:]))


def _are_names(names: list[str]) -> bool:
    return all(names[1:]) and len(set(names)) == len(names)


def is_comment(row: list[Any]) -> bool:
    return isinstance(row[0], str) and row[0].startswith("#") and fold(row[0]) not in MISSING


def _joined(rows: list[list[str]]) -> list[str]:
    """A name in an upper row also covers the blanks to its right."""
    width = max(j + 1 for row in rows for j, cell in enumerate(row) if cell)
    rows = [(row + [""] * width)[:width] for row in rows]
    for row in rows[:-1]:
        for j in range(1, width):
            row[j] = row[j] or (row[j - 1] if rows[-1][j] else "")
    for row in rows:
        row[0] = re.sub(r"^#+ ?(?=\w)(?!of )", "", row[0])
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*rows, strict=True)]


def _header_line(top: Top) -> int:
    """The first row that fills about as many cells as those below it, and is no comment.

    If that row holds data, the header is the one above: a comment, or one that lacks some names.
    """
    # A row index has no name.
    filled = {line: len(row) if all(row[1:]) else sum(map(bool, row)) for line, row in top.items()}
    rows = {line: row for line, row in top.items() if not is_comment(row)} or top
    usual = np.percentile([filled[line] for line in rows], 75, method="higher")
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    full = [line for line in rows if 2 * filled[line] > usual and filled[line] >= usual - 1]
    start = next((line for line in full[:5] if len(top[line]) >= width), full[0])
    above = [line for line in top if line < start and 2 * filled[line] > usual]
    return above[-1] if above and _is_data(start, top) else start


def _is_data(line: int, top: Top) -> bool:
    """It has a number, or a cell that comes again in its column."""
    row = top[line]
    below = [other for at, other in top.items() if at > line and other != row]
    is_repeated = any(a and a == b for other in below for a, b in zip(row, other, strict=False))
    return is_repeated or any(map(_NUMBER.fullmatch, row))


def _has_row_names(names: list[str], rows: list[list[str]], separator: str | None) -> bool:
    """R writes no name above its row names. Between commas, numbers must count from 1."""
    rows = [row[:-1] if separator == " " and not row[-1] else row for row in rows]
    if not names[0] or not rows or any(len(row) != len(names) + 1 for row in rows):
        return False
    first = [row[0] for row in rows]
    is_plain = first == [str(k + 1) for k in range(len(rows))] or not first[0].isdigit()
    are_names = len(set(first)) == len(first) and any(row[-1] for row in rows)
    return separator is not None and are_names and (is_plain or separator in "\t ")


def _descriptions(below: Top) -> list[int]:
    """The first lines, if they have words where the later rows have numbers, and hold no data."""
    later = list(below.values())[4:] or list(below.values())[1:]
    columns = [
        [row[j] for row in later if j < len(row)] for j in range(len(later[0]) if later else 0)
    ]
    numeric = [j for j, cells in enumerate(columns) if _are_numbers(cells)]
    found = []
    for line, row in list(below.items())[: len(below) - len(later)]:
        words = [row[j] for j in numeric if j < len(row) and fold(row[j]) not in MISSING]
        is_data = any(
            cell in cells and fold(cell) not in MISSING
            for cell, cells in zip(row, columns, strict=False)
        )
        if is_data or not words or any(map(_is_result, words)):
            break
        found.append(line)
    return found


def _is_result(word: str) -> bool:
    """What stands in a number's place in a row of data, and is no unit."""
    is_absent = re.sub(r"[^a-z]", "", fold(word)) in _NO_RESULT
    return is_absent or bool(split_unit(word)) or is_censored(word)


def _are_numbers(cells: list[str]) -> bool:
    known = [cell for cell in cells if fold(cell) not in MISSING]
    return bool(known) and all(map(_NUMBER.fullmatch, known))


def _mostly_numbers(row: list[str]) -> bool:
    """Whole numbers may be names, such as years, if they rise from left to right."""
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell)]
    whole = [int(number) for number in numbers if number.isdecimal()]
    rising = len(whole) == len(numbers) > 2 and whole == sorted(set(whole))
    return 2 * len(numbers) >= len(row) and not rising
