"""From a file's bytes to rows of cells. Formats are told apart by their content."""

import io
import re
from dataclasses import replace
from pathlib import Path

import chardet

from mklrepro.errors import InputError
from mklrepro.reading.formats.arff import read_arff
from mklrepro.reading.formats.contents import Contents, check_size
from mklrepro.reading.formats.delimited import read_delimited
from mklrepro.reading.formats.excel import read_excel
from mklrepro.reading.formats.statistical import read_spss, read_stata
from mklrepro.reading.options import Options

_WAY_OUT = "Give a CSV, TSV, Excel, ARFF, SPSS or Stata file"
_NOT_TABLES = {
    "in the LIBSVM format": r"[+-]?[\d.]+(?: +(?:qid|\d+):[-+.\deE]+)+ *(?:[\r\n#]|$)",
    "JSON": r'(?:\[\s*)?\{\s*"',
    "HTML or XML": r"(?i:<(?:!doctype|html|table|\?xml))",
    "binary": r"[^\0-\x08\x0e-\x1b]*[\0-\x08\x0e-\x1b]",
}


def read_contents(path: Path, options: Options) -> Contents:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    check_size(path, path.stat().st_size)
    raw = path.read_bytes()
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_excel(path, raw, options.sheet)
    if raw.startswith((b"$FL2", b"$FL3")):
        return read_spss(path, options.encoding)
    if re.match(rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01", raw):
        return read_stata(path)
    text, encoding = _as_utf8(path, raw.rstrip(b"\x1a"), options.encoding)
    stream = io.TextIOWrapper(io.BytesIO(text), "utf-8-sig", newline="")
    start = stream.read(100_000)
    stream.seek(0)
    for kind, pattern in _NOT_TABLES.items():
        if re.match(pattern, start.lstrip()):
            raise InputError(f"{path} is {kind}. {_WAY_OUT}.")
    if re.search(r"(?im)^\s*@attribute\s", start):
        return read_arff(path, stream, encoding)
    return replace(read_delimited(path, stream, start, encoding, options.separator), text=text)


def _as_utf8(path: Path, raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    era = chardet.EncodingEra.MODERN_WEB
    encoding = encoding or chardet.detect(raw, encoding_era=era, max_bytes=len(raw) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path} is binary. {_WAY_OUT}, or set --encoding.")
    try:
        return raw.decode(encoding).encode(), encoding
    except LookupError:
        raise InputError(f"{encoding!r} is not a known encoding.") from None
    except UnicodeError:
        raise InputError(f"{path} is binary, or not text in {encoding}. Set --encoding.") from None
