"""From a file's bytes to rows of cells: the format, the character set and the separator."""

import codecs
import csv
import io
import re
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from mklrepro.errors import InputError

MAX_BYTES = 200 * 10**6
_SEPARATORS = "\t;,|"
_SNIFFED_ROWS = 200
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_ARFF_VALUE = re.compile(r"""\s*('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^,]*?)\s*(?:,|$)""")
_ARFF_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)


@dataclass
class Contents:
    """The rows that are not empty, by line number. RawColumn are text, or numbers from Excel.

    `nominal` names the columns that the file itself declares so.
    """

    rows: dict[int, list[Any]]
    separator: str | None = None
    nominal: list[str] = field(default_factory=list)


def read_contents(path: Path, charset: str | None = None, sheet: str | None = None) -> Contents:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    _check_size(path, path.stat().st_size)
    raw = path.read_bytes()
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        contents = _excel(path, raw, sheet)
    else:
        text = _decode(path, raw, charset)
        is_arff = re.match(r"(\s*%[^\n]*\n)*\s*@relation", text, re.IGNORECASE)
        contents = _arff(path, text) if is_arff else _delimited(path, text)
    if not contents.rows:
        raise InputError(f"{path} is empty.")
    return contents


def _check_size(path: Path, size: int, state: str = "") -> None:
    if size > MAX_BYTES:
        limit = MAX_BYTES // 10**6
        raise InputError(f"{path} takes {size / 1e6:,.0f} MB{state}; the limit is {limit} MB.")


def _decode(path: Path, raw: bytes, charset: str | None) -> str:
    charset = charset or _guess_charset(raw)
    try:
        text = raw.decode(charset).lstrip("\ufeff").rstrip("\x1a")
    except LookupError:
        raise InputError(f"{charset!r} is not a known encoding.") from None
    except UnicodeDecodeError:
        text = "\0"
    if re.search("[\0-\x08\x0e-\x1f]", text):
        raise InputError(
            f"{path} is binary, or not text in {charset}. Give a CSV, TSV, Excel or ARFF file, "
            "or name its encoding."
        )
    return text


def _guess_charset(raw: bytes) -> str:
    for mark, charset in _MARKS:
        if raw.startswith(mark):
            return charset
    if (start := raw[:4096]).count(0) > len(start) / 8:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    for charset in ("utf-8", "gb18030"):
        try:
            text = raw.decode(charset)
        except UnicodeDecodeError:
            continue
        # Western accents can pass for GB18030, but they then swallow the ASCII letter after them.
        pairs = [c.encode(charset) for c in set(text) if not c.isascii()]
        common = sum(len(pair) == 2 and min(pair) > 0xA0 for pair in pairs)
        in_words = len(re.findall(r"[A-Za-z][^\x00-\x7f][A-Za-z]", text))
        others = len(re.findall(r"[^\x00-\x7f]", text)) - in_words
        if charset == "utf-8" or (2 * common > len(pairs) and others > in_words):
            return charset
    return "cp1252"


def _split(text: str, separator: str, limit: int | None = None) -> dict[int, list[Any]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows: dict[int, list[Any]] = {}
    for row in reader:
        if "".join(row).strip():
            rows[reader.line_num] = [cell.strip() for cell in row]
            if len(rows) == limit:
                break
    return rows


def _delimited(path: Path, text: str) -> Contents:
    def agreement(separator: str) -> int:
        """How many rows agree on a width above one."""
        widths = Counter(map(len, _split(text[:100_000], separator, _SNIFFED_ROWS).values()))
        return max((count for width, count in widths.items() if width > 1), default=0)

    try:
        if declared := re.match(r'"?sep=(.)"?\r?\n', text):
            separator, text = declared[1], "\n" + text[declared.end() :]
        else:
            separator = max(_SEPARATORS, key=agreement)
        return Contents(_split(text, separator), separator)
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}. Is a quote left open?") from None


def _excel(path: Path, raw: bytes, sheet: str | None) -> Contents:
    try:
        if raw.startswith(b"PK"):
            entries = zipfile.ZipFile(io.BytesIO(raw)).infolist()
            _check_size(path, sum(entry.file_size for entry in entries), " unpacked")
            options = {"sheet_name": None, "header": None, "dtype": object, "na_filter": False}
            sheets = pd.read_excel(io.BytesIO(raw), engine="openpyxl", **options)
        else:
            sheets = _xls_sheets(raw)
    except InputError:
        raise
    except Exception as error:  # The Excel readers share no base class for their errors.
        raise InputError(f"{path} is binary, and not an Excel workbook ({error}).") from None
    if not sheets:
        return Contents({})
    filled = [name for name, cells in sheets.items() if min(cells.shape) > 1] or list(sheets)[:1]
    if sheet not in sheets and (sheet is not None or len(filled) > 1):
        raise InputError(
            f"{path} has the sheets {', '.join(map(repr, filled))}. Name one as sheet."
        )
    rows = {}
    for line, row in enumerate(sheets[sheet or filled[0]].to_numpy().tolist(), 1):
        cells = [c if type(c) in (int, float) else str(c).strip() for c in row]
        if any(cell != "" for cell in cells):
            rows[line] = cells
    return Contents(rows)


def _xls_sheets(raw: bytes) -> dict[str, pd.DataFrame]:
    """Pandas is dropping xlrd, and the reader that it offers instead panics on a damaged file."""
    import xlrd

    book = xlrd.open_workbook(file_contents=raw, logfile=io.StringIO())

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            with suppress(OverflowError):
                moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
                return moment.time() if 0 <= cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return ""
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    return {s.name: pd.DataFrame([list(map(value, row)) for row in s], dtype=object) for s in book}


def _unquote(value: str) -> str:
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if quoted else value


def _arff(path: Path, text: str) -> Contents:
    contents, names = Contents({}), []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if attribute := _ARFF_ATTRIBUTE.match(line):
            names.append(_unquote(attribute[1]))
            if attribute[2].startswith("{"):
                contents.nominal.append(names[-1])
        elif line.lower() == "@data":
            contents.rows[number] = names
        elif line.startswith("{"):
            raise InputError(f"{path}, line {number}: sparse ARFF is not read. Save it as dense.")
        elif contents.rows and line and not line.startswith("%"):
            contents.rows[number] = [_unquote(value) for value in _ARFF_VALUE.findall(line)[:-1]]
    return contents
