"""Weka's ARFF. SciPy's reader and liac-arff both refuse a comment after a row."""

import re
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from mklrepro.errors import InputError
from mklrepro.reading.formats.contents import Contents, Rows

# As in Weka: commas and spaces separate, and % starts a comment anywhere outside quotes.
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}'"]|[^\s,{}%'"]+""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class _Attribute(NamedTuple):
    name: str
    is_number: bool
    values: list[str] | None


def read_arff(path: Path, stream: TextIO, encoding: str) -> Contents:
    attributes: list[_Attribute] = []
    rows, weighted = [], 0
    lines: list[int] = []
    for number, line in enumerate(stream, 1):
        tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
        try:
            if lines and tokens:
                if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
                    tokens, weighted = tokens[:-3], weighted + (float(tokens[-2]) != 1)
                rows.append(_row(tokens, attributes))
                lines.append(number)
            elif tokens and tokens[0].lower() == "@attribute":
                attributes.append(_attribute(tokens))
            elif tokens and tokens[0].lower() == "@data":
                rows.append([attribute.name for attribute in attributes])
                lines.append(number)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}.") from None
    if not lines:
        raise InputError(f"{path} is an ARFF file with no @data line.")
    nominal = [attribute.name for attribute in attributes if attribute.values is not None]
    notes = [f"{weighted} rows have weights, which are not used."] if weighted else []
    return Contents(iter([Rows(lines, rows)]), f"ARFF in {encoding}", None, True, nominal, notes)


def _unquoted(token: str) -> str:
    if token in ("'", '"'):
        raise ValueError("a quote is left open")
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _attribute(tokens: list[str]) -> _Attribute:
    if len(tokens) < 3 or tokens[2].lower() == "relational":
        raise ValueError("an attribute needs a name, and a type other than relational")
    values = [_unquoted(token) for token in tokens[3:-1]] if tokens[2] == "{" else None
    is_number = tokens[2].lower().startswith(("numeric", "real", "integer"))
    return _Attribute(_unquoted(tokens[1]), is_number, values)


def _row(tokens: list[str], attributes: list[_Attribute]) -> list[Any]:
    if tokens[0] != "{":
        if len(tokens) != len(attributes):
            raise ValueError(f"this row has {len(tokens)} values, for {len(attributes)} attributes")
        return list(map(_value, tokens, attributes))
    # A sparse row leaves out zeros, and each nominal attribute's first value.
    row: list[Any] = [attribute.values[0] if attribute.values else 0 for attribute in attributes]
    for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=False):
        if not index.isdecimal() or int(index) >= len(row):
            raise ValueError(f"{index!r} is not the number of an attribute")
        row[int(index)] = _value(token, attributes[int(index)])
    return row


def _value(token: str, attribute: _Attribute) -> Any:
    if token == "?":
        return None
    value = _unquoted(token)
    if attribute.values is not None and value not in attribute.values:
        raise ValueError(f"{value!r} is not among the values declared for {attribute.name!r}")
    if attribute.is_number and re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", value):
        return float(value)
    return value
