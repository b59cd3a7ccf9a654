"""Writing tables that spreadsheets open as they are meant."""

from __future__ import annotations

import csv
import io
import math
import tempfile
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from workbench.data.table import Table
from workbench.data.writing.safe_writing import atomic_write
from workbench.data.writing.sheet_cells import Percent, sheet_cells
from workbench.data.writing.write_errors import temporary_folder_error
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.runtime.reading.cells import read_number

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767


def _defused(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula. Signed numbers are no formulas."""
    if text[:1] not in ("=", "+", "-", "@", "\t", "\r") or not text.strip("-+"):
        return text
    is_number = not (np.isnan(read_number(text, ".")) and np.isnan(read_number(text, ",")))
    return text if is_number else f"'{text}"


def _csv_cells(cells: Array) -> list[Any]:
    if cells.dtype.kind == "f":
        return ["" if value != value else repr(value) for value in cells.tolist()]
    if cells.dtype.kind != "O":
        return cells.tolist()
    codes, distinct = pd.factorize(cells)
    return np.array([*map(_defused, distinct), ""], dtype=object)[codes].tolist()


def _write_csv(
    stream: BinaryIO, names: Sequence[str], columns: Sequence[Array], separator: str
) -> None:
    plain = all(map(str.isascii, names)) and all(
        "".join(pd.unique(c)).isascii() for c in columns if c.dtype.kind == "O"
    )
    # Without the mark, Excel reads UTF-8 as a local code page.
    text = io.TextIOWrapper(stream, encoding="utf-8" if plain else "utf-8-sig", newline="")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(_defused, names))
    for start in range(0, len(columns[0]), 5_000):
        writer.writerows(
            zip(*(_csv_cells(cells[start : start + 5_000]) for cells in columns), strict=True)
        )
    text.detach()


def _fill_sheet(book: Any, names: Sequence[str], columns: Sequence[Array]) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    percent = book.add_format({"num_format": "0.00%"})
    for at, name in enumerate(names):
        sheet.write_string(0, at, name, bold)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for row, cells in enumerate(rows, start=1):
        for at, cell in enumerate(cells):
            if isinstance(cell, Percent):
                sheet.write_number(row, at, cell, percent)
            elif not isinstance(cell, str):
                if not math.isnan(cell):
                    sheet.write_number(row, at, cell)
            elif len(cell) > CELL_CHARACTERS:
                raise UserError(f"Row {row} of '{names[at]}' is too long for a cell. Save as CSV.")
            elif cell:
                sheet.write_string(row, at, cell)


def _workbook_bytes(path: Path, names: Sequence[str], columns: Sequence[Array]) -> bytes:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    if len(columns[0]) >= SHEET_ROWS or len(names) > SHEET_COLUMNS:
        raise UserError(
            f"A sheet holds at most {SHEET_ROWS - 1:,} rows and {SHEET_COLUMNS:,} columns. Save as CSV."
        )
    packed = io.BytesIO()
    try:
        # XlsxWriter leaves its temporary files behind when it fails.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            options = {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": folder}
            with xlsxwriter.Workbook(packed, options) as book:
                _fill_sheet(book, names, columns)
    except FileCreateError as error:
        raise temporary_folder_error(path, error.args[0]) from None
    except OSError as error:
        raise temporary_folder_error(path, error) from None
    return packed.getvalue()


def write_columns(
    path: str | Path,
    names: Sequence[str],
    columns: Sequence[Array],
    inputs: Iterable[str | Path] = (),
    decimal: str = ".",
    *,
    categories: Collection[str] = (),
) -> None:
    """CSV, or a workbook if the name ends in .xlsx.

    `decimal` is the mark that the text cells use. `categories` names the columns that are known
    to hold labels, in which 1.10 is not 1.1.
    """
    with atomic_write(path, inputs) as stream:
        if Path(path).suffix.lower() == ".xlsx":
            typed = [
                sheet_cells(cells, decimal=decimal, is_category=name in categories)
                for name, cells in zip(names, columns, strict=True)
            ]
            stream.write(_workbook_bytes(Path(path), names, typed))
        else:
            _write_csv(stream, names, columns, "\t" if Path(path).suffix.lower() == ".tsv" else ",")


def write_rows(
    path: str | Path, table: Table, rows: Array | None = None, extra: dict[str, Array] | None = None
) -> None:
    """The table as it was understood, after any `extra` columns."""
    own = [column.texts(slice(None) if rows is None else rows) for column in table.columns]
    names = [*(extra or {}), *table.by_name]
    columns = [*(extra or {}).values(), *own]
    categories = {column.name for column in table.columns if column.is_coded}
    write_columns(path, names, columns, [table.path], categories=categories)
