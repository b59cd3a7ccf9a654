"""One sheet of a workbook as CSV."""

from __future__ import annotations

import csv
import datetime as dt
import io
import re
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from workbench.data import limits
from workbench.runtime.cells import number_text
from workbench.runtime.errors import UserError, listed


def _check_workbook_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise UserError(f"{path.name} unpacks to more than the limit of 1 GB. Save the sheet as CSV and open that.")
        for entry in archive.namelist():
            with archive.open(entry) as stream:
                corner = re.search(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"', stream.read(2048))
            columns = sum(26**at * (letter - 64) for at, letter in enumerate(reversed(corner[1]))) if corner else 0
            if corner and columns * int(corner[2]) > limits.SHEET_CELLS:
                cell = (corner[1] + corner[2]).decode()
                raise UserError(
                    f"A sheet of {path.name} reaches to cell {cell}, past the limit of {limits.SHEET_CELLS:,} cells. "
                    "Clear any stray cells, or save the sheet as CSV."
                )


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(cell)
    return cell.isoformat(sep=" ") if isinstance(cell, dt.datetime) else str(cell)


def read_sheet(path: Path, sheet: str | None) -> tuple[str, str, tuple[str, ...]]:
    """A sheet as CSV, its name, and the names of all sheets."""
    try:
        if zipfile.is_zipfile(path):
            _check_workbook_size(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = tuple(book.sheet_names)
            if sheet is not None and sheet not in sheets:
                raise UserError(f"{path.name} has no sheet '{sheet}'. Its sheets are {listed(sheets, 20)}.")
            sheet = sheet or next((name for name in sheets if book.get_sheet_by_name(name).height > 1), sheets[0])
            rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, IndexError):
        raise UserError(
            f"{path.name} is not a workbook that can be read: it is damaged, has a password, or is another kind of "
            "file. Save the table as CSV or .xlsx and open that."
        ) from None
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell_text(cell) for cell in row] for row in rows)
    return text.getvalue(), sheet, sheets
