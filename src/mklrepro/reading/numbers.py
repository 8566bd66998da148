"""The ways to write a number."""

import re
from typing import Any

import numpy as np

from mklrepro.reading.spelling import fold, tidy

# By decimal mark. Digits may be grouped in threes, by the other mark, a space or an apostrophe.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:e[+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_WITH_UNIT = re.compile(
    r"([$€£¥]?) ?([+-]?\d(?:[\d.,]*\d)?) ?((?:[^\W\d_]|[%‰°℃$€£¥/])(?:[^\d.]{0,10}[23]?\.?))?"
)
_CENSORED = re.compile(r"[<>≤≥]=? ?[+-]?[\d.,]+")
# A point that cannot be a thousands mark.
_DECISIVE = re.compile(r"\.(?:(?!\d{3}(?!\w))|(?<=\d{4}\.)|(?<!\d\.)|(?<=0\.)(?<!\d0\.))")


def readings(cell: Any) -> dict[str, float]:
    """The number that a cell stands for, under each decimal mark that can read it."""
    if not isinstance(cell, str):
        return dict.fromkeys(".,", cell)
    text = fold(cell)
    return {
        mark: float(re.sub(rf"[^\de+\-{mark}]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }


def split_unit(cell: Any) -> tuple[str, str] | None:
    """The digits of a measurement, and its unit: ("60", "y"), or ("60", "")."""
    found = _WITH_UNIT.fullmatch(tidy(cell).replace("−", "-"))
    return found and (found[2], found[1] + (found[3] or ""))


def is_censored(cell: Any) -> bool:
    return bool(_CENSORED.fullmatch(tidy(cell)))


def plain_readings(packed: str, gaps: set[str]) -> dict[str, np.ndarray] | None:
    """`readings` for a whole column at once, if it holds only bare numbers and `gaps`.

    It gives None wherever a cell needs a closer look.
    """
    mark, other = ",." if "," in packed else ".,"
    if other in packed or "_" in packed or packed.startswith("+") or "\0+" in packed:
        return None
    packed = packed.replace(",", ".")
    cells, as_nan = packed.split("\0"), dict.fromkeys(gaps, "nan")
    try:
        values = np.fromiter(map(float, map(as_nan.get, cells, cells)), float, len(cells))
    except ValueError:
        return None
    if any(cells[k] not in gaps for k in np.flatnonzero(~np.isfinite(values))):
        return None
    if "." not in packed:
        return {".": values, ",": values}
    if _DECISIVE.search(packed):
        return {mark: values}
    has_mark = np.fromiter(("." in cell for cell in cells), bool, len(cells))
    return {mark: values, other: np.where(has_mark, np.rint(1000 * values), values)}
