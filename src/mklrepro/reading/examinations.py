"""The files of `--views` and `--costs`: a table of two columns, or a mapping in YAML or JSON."""

from pathlib import Path
from typing import Any

import yaml

from mklrepro.errors import InputError, nearest
from mklrepro.reading.spelling import name_key, tidy
from mklrepro.reading.table import RawTable


def read_views(path: str, indicators: list[str], columns: list[str]) -> dict[str, list[str]]:
    """`columns` are all of the table's. Those that are no `indicators` are passed over."""
    if _is_mapping(path):
        pairs = [
            (name, view)
            for view, names in _mapping(path).items()
            for name in (names if isinstance(names, list) else [names])
        ]
    else:
        table = _table(path, "column,view")
        sides = [list(map(tidy, column.cells())) for column in table.columns.values()]
        keys = set(map(name_key, columns))
        sides.sort(key=lambda cells: -len(keys.intersection(map(name_key, cells))))
        pairs = [(name, view) for name, view in zip(*sides, strict=True) if view]
    views: dict[str, list[str]] = {}
    for name, view in pairs:
        if (found := _known(path, name, columns)) in indicators:
            same = next((other for other in views if name_key(other) == name_key(view)), view)
            views.setdefault(str(same), []).append(found)
    return views


def read_costs(path: str, units: list[str], columns: list[str]) -> dict[str, Any]:
    """`units` are the views and indicators."""
    if _is_mapping(path):
        pairs = list(_mapping(path).items())
    else:
        table = _table(path, "name,cost")
        names, costs = sorted(table.columns, key=lambda name: table.columns[name].looks_numeric)
        pairs = list(zip(table.columns[names].cells(), table.numbers(costs).tolist(), strict=True))
    found = [(_known(path, name, [*units, *columns]), cost) for name, cost in pairs]
    for name, cost in found:
        if dict(found)[name] is not cost and dict(found)[name] != cost:
            raise InputError(f"{path} gives {name!r} two costs.")
    return {name: cost for name, cost in found if name in units}


def _is_mapping(path: str) -> bool:
    return Path(path).suffix.lower() in (".yaml", ".yml", ".json")


def _mapping(path: str) -> dict[Any, Any]:
    try:
        content = yaml.safe_load(Path(path).read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML or JSON: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must map names to values, as in 'blood: ...'.")
    return content


def _table(path: str, header: str) -> RawTable:
    if len((table := RawTable(path, header=1, skip=[])).columns) != 2:
        raise InputError(f"{path} must have two columns, under a header such as {header}.")
    if not {"column", "view", "name", "cost", "indicator", "examination", "price"} & {
        name_key(name).removesuffix("s") for name in table.columns
    }:
        raise InputError(f"{path} must start with the header {header}.")
    return table


def _known(path: str, name: Any, names: list[str]) -> str:
    matches = [other for other in names if name_key(other) == name_key(name)]
    if not matches:
        raise InputError(f"{path} names {tidy(name)!r}, which is unknown. {nearest(name, names)}")
    return tidy(name) if tidy(name) in matches else matches[0]
