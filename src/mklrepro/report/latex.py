"""A table that fits the text of an A4 article. It needs the packages booktabs and longtable.

Text wraps, paragraphs stand under their row, and numbers align at their point. A long table breaks
across pages, and a wide one goes on below itself with its first columns again.
"""

import re
from collections.abc import Iterator
from math import ceil
from operator import mul

from mklrepro.report.columns import ShownColumn
from mklrepro.report.latex_text import latex_text, longest_word, width

_TEXT_WIDTH, _GAP, _BOLD = 341, 6, 1.16
_MOST_LINES = 42
_END = r" \tabularnewline"
# Text gets at least this many points, or all that it needs.
_NARROWEST = 55
# A column with cells of more characters stands under its row, across the table.
_PARAGRAPH = 90


def latex_table(name: str, caption: str, columns: list[ShownColumn], groups: list[str]) -> str:
    caption, label = latex_text(caption), re.sub(r"[^\w-]", "-", name)
    below = [c for c in columns[1:] if any(len(cell) > _PARAGRAPH for cell in c.cells)]
    first, *further = _side_by_side([column for column in columns if column not in below])
    parts = [_part(first, groups, below), *(_part(some, groups, []) for some in further)]
    lines = [r"% Needs \usepackage{booktabs,longtable}", r"\begingroup"]
    lines.append(
        rf"\setlength{{\tabcolsep}}{{{_GAP / 2}pt}}\setlength{{\LTcapwidth}}{{\linewidth}}"
    )
    title = rf"\caption[{{{caption.partition('. ')[0]}}}]{{{caption}}}\label{{tab:{label}}}"
    small = r"\fontsize{8}{10}\selectfont"
    if sum(height for *_, height in parts) + len(caption) / 60 <= _MOST_LINES:
        lines += [r"\begin{table}[htbp]", r"\centering", title, small]
        for layout, head, body, _ in parts:
            lines += [r"\par\medskip", rf"\begin{{tabular}}{{{layout}}}", *head, *body]
            lines += [r"\bottomrule", r"\end{tabular}"]
        lines.append(r"\end{table}")
    else:
        lines.append(small)
        for k, (layout, head, body, _) in enumerate(parts):
            lines += [r"\addtocounter{table}{-1}"] if k else []
            lines += [rf"\begin{{longtable}}{{{layout}}}"]
            lines += [r"\caption[]{Further columns.}\\" if k else rf"{title}\\"]
            lines += [*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"]
            lines += [*body, r"\end{longtable}"]
    return "\n".join([*lines, r"\endgroup", ""])


def _halves(cell: str) -> tuple[str, str]:
    """A number's whole part, and all that follows."""
    whole = re.match(r"(≥ )?[+-]?[\d,]*–?", cell)
    return cell[: whole.end() if whole else 0], cell[whole.end() if whole else 0 :]


def _natural(column: ShownColumn) -> float:
    pieces = [_halves(cell) if column.is_numeric else (cell,) for cell in column.cells]
    scales = [_BOLD if row in column.bold else 1 for row in range(len(pieces))]
    needed = sum(max(map(mul, map(width, side), scales)) for side in zip(*pieces, strict=True))
    return max(needed, longest_word(column.name)) + 1


def _least(column: ShownColumn) -> float:
    if column.is_numeric:
        return _natural(column)
    words = max(map(longest_word, [column.name, *column.cells])) + 1
    return max(words, min(_natural(column), _NARROWEST))


def _side_by_side(columns: list[ShownColumn]) -> Iterator[list[ShownColumn]]:
    """The leading columns that tell the rows apart stand in every part, as far as there is room."""

    def fits(some: list[ShownColumn], room: float = _TEXT_WIDTH) -> bool:
        return sum(_least(column) + _GAP for column in some) - _GAP <= room

    keys = columns[:1]
    for column in columns[1:]:
        rows = list(zip(*(key.cells for key in keys), strict=True))
        is_key = not column.is_numeric or all(map(str.isdecimal, column.cells))
        if (
            len(set(rows)) == len(rows)
            or not is_key
            or not fits([*keys, column], 0.6 * _TEXT_WIDTH)
        ):
            break
        keys.append(column)
    part = list(keys)
    for column in columns[len(keys) :]:
        if len(part) > len(keys) and not fits([*part, column]):
            yield part
            part = list(keys)
        part.append(column)
    yield part


def _widths(columns: list[ShownColumn]) -> list[float]:
    """What is left goes to the text, by its need, and then to the headings."""
    widths = [_least(column) for column in columns]
    for wishes in (map(_natural, columns), (width(column.name) / 2 + 12 for column in columns)):
        wanted = [max(0, wish - given) for wish, given in zip(wishes, widths, strict=True)]
        spare = max(0, _TEXT_WIDTH - sum(widths) - _GAP * (len(columns) - 1))
        share = min(1, spare / (sum(wanted) or 1))
        widths = [given + share * more for given, more in zip(widths, wanted, strict=True)]
    return widths


def _part(
    columns: list[ShownColumn], groups: list[str], below: list[ShownColumn]
) -> tuple[str, list[str], list[str], int]:
    """The column layout, the lines of the head and of the body, and the height in lines."""
    widths = _widths(columns)
    if below:
        widths[-1] += _TEXT_WIDTH - sum(widths) - _GAP * (len(columns) - 1)
    pairs = list(zip(columns, widths, strict=True))
    layout = "".join("r@{}l" if c.is_numeric else f"p{{{w:.1f}pt}}" for c, w in pairs)
    names = [_heading(c, w, k == 0, k == len(pairs) - 1) for k, (c, w) in enumerate(pairs)]
    head, body, height = [r"\toprule", " & ".join(names) + _END, r"\midrule"], [], 5
    span, room = sum(1 + column.is_numeric for column in columns), sum(widths)

    def across(text: str) -> str:
        return rf"\multicolumn{{{span}}}{{@{{}}p{{{room:.1f}pt}}@{{}}}}{{\raggedright {text}}}"

    for row, group in enumerate(groups):
        is_new = group and (not row or group != groups[row - 1])
        body += [r"\addlinespace"] if row and (is_new or below) else []
        if is_new:
            body.append(across(rf"\itshape {latex_text(group)}") + f"{_END}*")
            height += 2
        cells = " & ".join(_cell(column, row) for column in columns)
        body.append(cells + (f"{_END}*" if below else _END))
        body += [across(latex_text(column.cells[row])) + _END for column in below]
        height += max(ceil(1.2 * width(c.cells[row]) / w - 0.2) for c, w in pairs)
        height += sum(1 + ceil(width(column.cells[row]) / room) for column in below)
    return f"@{{}}{layout}@{{}}", head, body, height


def _heading(column: ShownColumn, points: float, is_first: bool, is_last: bool) -> str:
    side = r"\centering" if column.is_numeric else r"\raggedright"
    box = rf"\parbox[b]{{{points:.1f}pt}}{{{side}\strut {latex_text(column.name)}\strut}}"
    start, end = ("@{}" if is_outer else "" for is_outer in (is_first, is_last))
    return rf"\multicolumn{{2}}{{{start}c{end}}}{{{box}}}" if column.is_numeric else box


def _cell(column: ShownColumn, row: int) -> str:
    def text(piece: str) -> str:
        shown = ("\\ " if piece.startswith(" ") else "") + latex_text(piece)
        return rf"\textbf{{{shown}}}" if row in column.bold else shown

    if column.is_numeric:
        return " & ".join(map(text, _halves(column.cells[row])))
    return rf"\raggedright {text(column.cells[row])}"
