"""A table of new cases, read as a saved model's columns were."""

from typing import Any

import numpy as np
import pandas as pd

from mklrepro.data.encoding import Column
from mklrepro.errors import InputError, first_few
from mklrepro.reading.spelling import match, name_key
from mklrepro.reading.table import RawTable


def model_inputs(
    raw: RawTable, columns: list[Column], units: dict[str, str]
) -> tuple[pd.DataFrame, list[str]]:
    """The columns under the model's names, and a remark on each that calls for care."""
    present = set(map(name_key, raw.columns))
    if absent := [repr(c.name) for c in columns if name_key(c.name) not in present]:
        raise InputError(f"{raw.path} lacks columns that the model needs: {', '.join(absent)}.")
    values, notes, remarks = {}, {}, []
    for column in columns:
        name = raw.find(column.name)
        ours, theirs = units.get(column.name), raw.columns[name].unit
        if ours and theirs and ours.casefold() != theirs.casefold():
            raise InputError(
                f"{raw.path}: {name!r} is in {theirs}, but the model has it in {ours}."
            )
        read = _numbers if column.kind == "number" else _categories
        values[column.name], notes[name], remark = read(raw, name, column)
        if gaps := pd.isna(values[column.name]).sum():
            remarks.append(f"{name}: {gaps} of {len(raw.lines)} values are missing.")
        if remark:
            remarks.append(f"{name}: {remark}")
    raw.print_notes(notes)
    print(*remarks, sep="\n", end="\n" if remarks else "")
    return pd.DataFrame(values, index=range(len(raw.lines))), remarks


def _numbers(raw: RawTable, name: str, column: Column) -> tuple[Any, str, str]:
    numbers, remark = raw.numbers(name), ""
    if len(outside := np.flatnonzero((numbers < column.low) | (numbers > column.high))):
        remark = (
            f"{len(outside)} of {len(numbers)} values lie outside the training range,"
            f" {column.low:g} to {column.high:g}, and are held at its end"
            f" (the first on {raw.columns[name].place(outside[0])})."
        )
    return numbers, raw.describe(name, numbers), remark


def _categories(raw: RawTable, name: str, column: Column) -> tuple[Any, str, str]:
    """A spelling that the model knows is never taken for a gap, nor merged with another."""
    cells, known = raw.cells(name), column.categories
    found = raw.categories(name)
    exact = cells.map({cell: match(cell, known) for cell in set(cells) - {""}})
    merged = pd.Series(found).astype(object).map(lambda c: match(c, known) or c, "ignore")
    values, remark = exact.astype(object).where(exact.notna(), merged), ""
    if unseen := sorted(set(values.dropna()) - set(known)):
        count = values.isin(unseen).sum()
        remark = f"{count} values were not seen in training, and resemble none that were"
        remark += f": {first_few(unseen, 6)}."
    return values, f"nominal ({first_few(sorted(set(values.dropna())), 6)})", remark
