"""The units that are kept or dropped: the columns of one view, or a column on its own."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mklrepro.errors import InputError, nearest
from mklrepro.kernels.views import View, view_positions


class Examination(NamedTuple):
    name: str
    positions: list[int]
    cost: float


def examinations(
    views: Any, costs: Mapping[Any, Any] | None, names: list[str]
) -> list[Examination]:
    """In the order of their first columns. One that `costs` does not name costs 1."""
    groups = {}
    owners: dict[int, str] = {}
    for name, view in named_views(views).items():
        groups[name] = sorted(set(view_positions(view, names)))
        for j in groups[name]:
            if owners.setdefault(j, name) != name:
                raise InputError(f"Column {names[j]!r} is in the views {owners[j]!r} and {name!r}.")
    for j, name in enumerate(names):
        if j not in owners and groups.setdefault(name, [j]) != [j]:
            raise InputError(f"The view {name!r} is named like a column that it does not hold.")
    prices = {str(name): cost for name, cost in (costs or {}).items()}
    for name, cost in prices.items():
        if name not in groups and name in names:
            owner = owners[names.index(name)]
            raise InputError(f"The costs name {name!r}. Give the cost of its view, {owner!r}.")
        if name not in groups:
            raise InputError(f"The costs name the unknown {name!r}. {nearest(name, groups)}")
        if not (isinstance(cost, Real) and 0 <= float(cost) < np.inf):
            raise InputError(f"The cost of {name!r} must be a number from 0, not {cost!r}.")
    found = [Examination(name, part, float(prices.get(name, 1))) for name, part in groups.items()]
    return sorted(found, key=lambda examination: examination.positions)


def named_views(views: Any) -> dict[str, View]:
    if isinstance(views, Mapping):
        return {str(name): View(columns) for name, columns in views.items()}
    if not all(isinstance(view, View) and view.name for view in views or []):
        raise InputError(f"views must map names to columns, or list named Views, not {views!r}.")
    return {view.name: view for view in views or []}
