"""The short way through a large file of text: pandas' parser, wherever it reads as we would."""

import io
import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.reading.column import Parsed, plain_gaps
from mklrepro.reading.formats.contents import Contents, Rows
from mklrepro.reading.numbers import plain_readings
from mklrepro.reading.options import Options

_LARGE = 10**6


def parse_in_bulk(
    contents: Contents, names: list[str], sample: Rows, options: Options
) -> tuple[list[Parsed], np.ndarray] | None:
    """The columns and their lines, from the `sample` on. None, unless each line is a whole row."""
    text, separator = contents.text, contents.separator or " "
    if len(text) < _LARGE or separator == " " or len(sample.cells) < 20 or not separator.isascii():
        return None
    start, end = 0, len(text) - len(text[-1000:]) + len(text[-1000:].rstrip(b"\r\n"))
    for _ in range(sample.lines[0] - 1):
        start = text.find(b"\n", start) + 1
    rows, heads = text.count(b"\n", start, end) + 1, list(zip(*sample.cells, strict=True))
    if b"\0" in text or re.search(b"\r[^\n]", text[: start + 10_000]):
        return None

    def read(**settings: Any) -> pd.DataFrame:
        (stream := io.BytesIO(text)).seek(start)
        layout = {"sep": separator, "header": None, "skipinitialspace": True}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(stream, keep_default_na=False, **layout, **settings)

    try:
        columns = _columns(read, heads, plain_gaps(options.missing, options.not_missing), separator)
    except ValueError:
        return None
    texts = [column.text() for column in columns if column.readings is None]
    inside = sum(n * cell.count(separator) for c in texts for cell, n in c.value_counts().items())
    is_whole = text.count(separator.encode(), start) - inside == rows * (len(heads) - 1)
    if not is_whole or len(first := columns[0].gaps()) != rows:
        return None
    if first.any() and np.all([column.gaps() for column in columns], axis=0).any():
        return None
    if columns[0].readings is None and names[0] in set(texts[0].cat.categories) - {""}:
        return None  # The header may come again.
    return columns, sample.lines[0] + np.arange(rows)


def _columns(
    read: Callable[..., pd.DataFrame], heads: list[tuple[str, ...]], gaps: set[str], separator: str
) -> list[Parsed]:
    """A column comes as numbers if it starts as plain ones, and goes on as it starts."""
    found = [plain_readings("\0".join(head), gaps) for head in heads]
    mark = "," if any(readings and "." not in readings for readings in found) else "."
    seen = {j: gaps.intersection(heads[j]) for j, readings in enumerate(found) if readings}
    as_text = {j: object for j in range(len(heads)) if j not in seen}
    table = read(dtype=as_text, na_values={j: {"", *s} for j, s in seen.items()}, decimal=mark)
    if table.shape[1] != len(heads):
        raise ValueError
    columns = []
    for j, (start, (_, cells)) in enumerate(zip(found, table.items(), strict=True)):
        readings = _readings(cells, start, mark, separator) if start else None
        text: Callable[[], pd.Series] = partial(_text, read, j)
        if not readings:
            codes, distinct = pd.factorize(text() if start else cells)
            text = pd.Series(pd.Categorical.from_codes(codes, distinct)).copy
        columns.append(Parsed(readings, sorted(seen.get(j, ())), text))
    return columns


def _text(read: Callable[..., pd.DataFrame], j: int) -> pd.Series:
    return read(usecols=[j], dtype=object)[j]


def _readings(
    cells: pd.Series, start: dict[str, np.ndarray], mark: str, separator: str
) -> dict[str, np.ndarray] | None:
    if cells.dtype.kind not in "if" or np.isinf(values := cells.to_numpy(float)).any():
        return None
    if list(start) == [mark]:
        return {mark: values}
    # Between commas, 1.234 has a decimal point. Elsewhere its text must be seen.
    is_clear = cells.dtype.kind == "i" or (separator == "," and mark == ".")
    return dict.fromkeys(".,", values) if is_clear and mark in start else None
