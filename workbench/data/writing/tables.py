"""Writing tables that spreadsheets open as they are meant."""

from __future__ import annotations

import io
import math
import tempfile
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from workbench.data.table import Table
from workbench.data.writing.safe_writing import atomic_write
from workbench.data.writing.sheet_cells import Percent, sheet_cells
from workbench.data.writing.write_errors import temporary_folder_error
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

if TYPE_CHECKING:
    from xlsxwriter import Workbook

    from workbench.data.number_cells import NumberCells

# Excel's limits.
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767


def _fill_sheet(book: Workbook, names: Sequence[str], columns: Sequence[Array]) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    percent = book.add_format({"num_format": "0.00%"})
    for position, name in enumerate(names):
        sheet.write_string(0, position, name, bold)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for row, cells in enumerate(rows, start=1):
        for position, cell in enumerate(cells):
            if isinstance(cell, Percent):
                sheet.write_number(row, position, cell, percent)
            elif not isinstance(cell, str):
                if not math.isnan(cell):
                    sheet.write_number(row, position, cell)
            elif len(cell) > CELL_CHARACTERS:
                name = names[position]
                raise UserError(f"Row {row} of '{name}' is too long for a cell. Save as CSV.")
            elif cell:
                sheet.write_string(row, position, cell)


def _workbook_bytes(path: Path, names: Sequence[str], columns: Sequence[Array]) -> bytes:
    import xlsxwriter  # slow to import
    from xlsxwriter.exceptions import FileCreateError

    if len(columns[0]) >= SHEET_ROWS or len(names) > SHEET_COLUMNS:
        raise UserError(
            f"A sheet holds at most {SHEET_ROWS - 1:,} rows and {SHEET_COLUMNS:,} columns. "
            "Save as CSV."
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


def _for_sheet(cells: Array | NumberCells, decimal: str, *, is_category: bool) -> Array:
    if isinstance(cells, np.ndarray):
        return sheet_cells(cells, decimal=decimal, is_category=is_category)
    return sheet_cells(cells.as_objects(), decimal=cells.decimal, is_category=is_category)


def is_parquet_name(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".parquet", ".pq")


def write_columns(
    path: str | Path,
    names: Sequence[str],
    columns: Sequence[Array | NumberCells],
    inputs: Iterable[str | Path] = (),
    decimal: str = ".",
    *,
    categories: Collection[str] = (),
) -> None:
    """CSV, unless the name ends in .tsv, .xlsx or .parquet. Parquet also takes Arrow's columns.

    `decimal` is the mark that the text cells use. `categories` names the columns that are known
    to hold labels, in which 1.10 is not 1.1.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    with atomic_write(path, inputs) as stream:
        if suffix == ".xlsx":
            typed = [
                _for_sheet(cells, decimal, is_category=name in categories)
                for name, cells in zip(names, columns, strict=True)
            ]
            stream.write(_workbook_bytes(path, names, typed))
        elif is_parquet_name(path):
            from workbench.data.writing.parquet import write_parquet  # slow to import

            write_parquet(stream, names, columns, decimal=decimal, categories=categories)
        else:
            from workbench.data.writing.csv_text import write_csv  # pyarrow stays out of start-up

            write_csv(stream, names, columns, separator="\t" if suffix == ".tsv" else ",")


def write_rows(
    path: str | Path, table: Table, rows: Array | None = None, extra: dict[str, Array] | None = None
) -> None:
    """The table as it was understood, after any `extra` columns."""
    extra = extra or {}
    chosen_rows = slice(None) if rows is None else rows
    own = [column.texts(chosen_rows) for column in table.columns]
    names = [*extra, *table.by_name]
    columns = [*extra.values(), *own]
    categories = {column.name for column in table.columns if column.is_coded}
    write_columns(path, names, columns, inputs=[table.path], categories=categories)
