"""Where a command may write, and in which format."""

import io
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from mklrepro.errors import InputError
from mklrepro.files import write_bytes, write_text
from mklrepro.report.formats import spreadsheet_csv

_NOT_WRITTEN = {
    ".xls",
    ".xlsm",
    ".xlsb",
    ".ods",
    ".sav",
    ".dta",
    ".arff",
    ".parquet",
    ".gz",
    ".zip",
}
_EXCEL_ROWS = 1_048_575


def check_model_file(out: str, *inputs: str | None) -> None:
    _check_file(out, inputs, {".xlsx", *_NOT_WRITTEN}, "A model is JSON; name a .json file.")


def check_table_file(out: str, *inputs: str) -> None:
    _check_file(out, inputs, {".json", ".html", *_NOT_WRITTEN}, "Name a .csv, .tsv or .xlsx file.")


def check_folder(out: str, marks: Mapping[str, bytes], *inputs: str) -> None:
    """Each file that the command writes may exist only with its mark near its start."""
    if Path(out).exists() and not Path(out).is_dir():
        raise InputError(f"--out {out} is a file. Name a folder.")
    for name, mark in marks.items():
        if (path := Path(out, name)).is_file():
            with path.open("rb") as file:
                is_own = mark in file.read(1000)
            if not is_own or any(
                Path(other).is_file() and path.samefile(other) for other in inputs
            ):
                raise foreign(path)


def foreign(path: Path) -> InputError:
    return InputError(f"{path} is not from this command, and would be lost. Choose another --out.")


def write_table(out: str, table: pd.DataFrame) -> None:
    suffix = Path(out).suffix.lower()
    if suffix != ".xlsx":
        return write_text(out, spreadsheet_csv(table, "\t" if suffix in (".tsv", ".tab") else ","))
    if len(table) > _EXCEL_ROWS:
        raise InputError(f"--out {out}: a sheet holds {_EXCEL_ROWS:,} rows. Name a .csv file.")
    with pd.ExcelWriter(content := io.BytesIO(), engine="openpyxl") as writer:
        table.to_excel(writer, index=False)
        for row in writer.book.active:
            for cell in row:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # Never a formula.
    write_bytes(out, content.getvalue())


def _check_file(out: str, inputs: tuple[str | None, ...], refused: set[str], way_out: str) -> None:
    if Path(out).is_dir():
        raise InputError(f"--out {out} is a folder. Name a file.")
    if any(path and Path(out).resolve() == Path(path).resolve() for path in inputs):
        raise InputError(f"--out {out} would overwrite an input.")
    if Path(out).suffix.lower() in refused:
        raise InputError(f"--out {out}: that format is not written. {way_out}")
