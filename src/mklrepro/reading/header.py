"""Find the header among a file's rows, and the rows of data under it."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.errors import InputError
from mklrepro.reading.column import fold, tidy
from mklrepro.reading.formats import Contents

_NUMBER = re.compile(r"[+-]?[\d.,]+")


def under_header(path: Path, contents: Contents) -> pd.DataFrame:
    """The cells by column name and line number."""
    start = _header_line(contents)
    header = [tidy(cell) for cell in contents.rows[start]]
    if _mostly_numbers(header):
        raise InputError(f"{path}, line {start}: this row holds numbers, not column names.")
    while not header[-1]:
        header.pop()
    rows = {}
    for line, row in contents.rows.items():
        if line <= start or [tidy(cell) for cell in row[:3]] + row[3 : len(header)] == header:
            continue
        if len(row) < len(header) or any(cell != "" for cell in row[len(header) :]):
            raise InputError(
                f"{path}, line {line}: this row has {len(row)} cells, "
                f"but the header on line {start} has {len(header)}."
            )
        rows[line] = row[: len(header)]
    if rows and _is_total(rows[last := max(rows)]) and sum(map(_is_total, rows.values())) == 1:
        print(f"{path}, line {last}: a row of totals is left out.")
        del rows[last]
    if not rows:
        raise InputError(f"{path} has a header, but no rows.")
    cells = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    cells = cells[[j for j, name in enumerate(header) if name or (cells[j] != "").any()]]
    names = [header[j] or f"column {j + 1}" for j in cells]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path}, line {start}: {count} columns are named {name!r}.")
    return cells.set_axis(names, axis=1)


def _header_line(contents: Contents) -> int:
    """The first row that fills about as many cells as the rows below it. Above it is a title."""
    filled = {line: sum(cell != "" for cell in row) for line, row in contents.rows.items()}
    usual = np.percentile(list(filled.values()), 75, method="higher")
    width = Counter(map(len, contents.rows.values())).most_common(1)[0][0]
    half_full = [line for line, count in filled.items() if 2 * count > usual]
    full = [line for line in half_full if filled[line] >= usual - 1]
    start = next((line for line in full[:5] if len(contents.rows[line]) >= width), full[0])
    # If that row holds data, the one above it is a header that lacks some names.
    if any(_NUMBER.fullmatch(tidy(cell)) for cell in contents.rows[start]):
        return half_full[max(0, half_full.index(start) - 1)]
    return start


def _is_total(row: list[Any]) -> bool:
    first = next((cell for cell in row if cell != ""), "")
    return "" in row and fold(first).rstrip(":") in {"total", "totals", "sum", "合计", "总计"}


def _mostly_numbers(row: list[Any]) -> bool:
    """Whole numbers may be names, such as years, if they rise from left to right."""
    numbers = [tidy(cell) for cell in row if _NUMBER.fullmatch(tidy(cell))]
    whole = [int(number) for number in numbers if number.isdigit()]
    rising = len(whole) == len(numbers) > 2 and whole == sorted(set(whole))
    return 2 * len(numbers) >= len(row) and not rising
