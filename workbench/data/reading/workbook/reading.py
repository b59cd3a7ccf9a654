"""One sheet of a workbook as CSV, with a line for each of its rows."""

from __future__ import annotations

import csv
import io
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError

from workbench.data import limits
from workbench.data.reading.progress import Progress, stage
from workbench.data.reading.workbook.choice import choice_notice, choose_sheet
from workbench.data.reading.workbook.merges import resolve_merges
from workbench.data.reading.workbook.sheet import ROWS_BETWEEN_REPORTS, Book, Sheet, cell_names
from workbench.data.reading.workbook.strays import FAR_ROWS, leave_out_strays
from workbench.data.reading.workbook.unformatted import UnformattedBook
from workbench.data.reading.workbook.xls import XlsBook
from workbench.data.reading.workbook.xlsx import XlsxBook
from workbench.data.table import ReadOptions
from workbench.runtime.errors import UserError, counted, listed

CELLS_SHARE = 0.9  # of the time, spent reading the cells rather than writing them as text
DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ParseError,
    LookupError,
    ValueError,
    OverflowError,
)
AS_STORED = (
    "The workbook is read as it was when this project or model was made, without number "
    "formats or merged cells: a cell that shows 28% is 0.28. Open it as new data to "
    "have it read as shown."
)
NO_FORMATS = (
    "This kind of workbook is read without its number formats: a cell that shows 28% is "
    "0.28, a code loses its leading zeros, and a merged cell may leave gaps. If it has any, "
    "save it as an Excel workbook (.xlsx)."
)


@dataclass(frozen=True)
class SheetText:
    text: str
    sheet: str
    sheets: tuple[str, ...]
    notices: tuple[str, ...]


def _open(name: str, stream: BinaryIO, *, as_stored: bool) -> Book:
    is_zip = stream.read(2) == b"PK"
    if is_zip:
        with zipfile.ZipFile(stream) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.WORKBOOK_BYTES:
                way_out = "Save the sheet as CSV and open that."
                raise UserError(f"{name} unpacks to more than the limit of 1 GB. {way_out}")
    stream.seek(0)
    with suppress(Exception):  # each library refuses other kinds of workbook in its own many ways
        return XlsxBook(stream, as_stored) if is_zip else XlsBook(stream, as_stored)
    stream.seek(0)
    return UnformattedBook(stream, as_stored)


def _gap_notices(sheet: Sheet) -> list[str]:
    notices = []
    if cells := sheet.impossible_dates:
        notices.append(
            f"{counted(len(cells), 'cell is', 'cells are')} formatted as a date, but no date "
            f"can have such a value ({cell_names(cells)}). Taken as gaps.",
        )
    if cells := sheet.uncalculated:
        notices.append(
            f"{counted(len(cells), 'formula was', 'formulas were')} saved without a result "
            f"({cell_names(cells)}). Taken as gaps; open the workbook in a spreadsheet and save "
            "it again to have them worked out.",
        )
    return notices


def _csv(name: str, sheet: Sheet, progress: Progress) -> str:
    if not sheet.rows:
        return ""
    width = sheet.used_columns()[-1] + 1
    if width > limits.COLUMNS or width * len(sheet.rows) > limits.SHEET_CELLS:
        farthest = next(row for row, cells in sheet.rows.items() if width - 1 in cells)
        raise UserError(
            f"A sheet of {name} reaches to cell {cell_names([(farthest, width - 1)])}, past the "
            f"limit of {limits.COLUMNS:,} columns or {limits.SHEET_CELLS:,} cells. "
            "Clear any stray cells, or save fewer.",
        )
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    columns = range(width)
    written = 0
    for count, row in enumerate(sorted(sheet.rows)):
        if count % ROWS_BETWEEN_REPORTS == 0:
            progress(count / len(sheet.rows))
        empty_rows = row - written
        if empty_rows > FAR_ROWS:  # bare line ends keep the line numbers, and make no rows
            text.write("\n" * empty_rows)
        elif empty_rows:
            writer.writerows([[""] * width] * empty_rows)
        writer.writerow(map(sheet.rows[row].get, columns))
        written = row + 1
    return text.getvalue()


def _read(
    name: str,
    book: Book,
    options: ReadOptions,
    expected: Sequence[str],
    progress: Progress,
) -> SheetText:
    if options.sheet is not None and options.sheet not in book.names:
        raise UserError(
            f"{name} has no sheet '{options.sheet}'. Its sheets are {listed(book.names, most=20)}.",
        )
    chosen = options.sheet or choose_sheet(book, expected, progress)
    sheet = book.read(chosen, stage(progress, end=CELLS_SHARE))
    notices = []
    if options.sheet is None and len(book.names) > 1:
        notices.append(choice_notice(book, chosen))
    if options.as_stored:
        notices.append(AS_STORED)
    elif not book.has_formats:
        notices.append(NO_FORMATS)
    notices += _gap_notices(sheet)
    if not options.keep_all_rows:
        notices += leave_out_strays(sheet)
    if not options.as_stored:
        notices += resolve_merges(sheet, options.header_row)
    return SheetText(
        text=_csv(name, sheet, stage(progress, start=CELLS_SHARE)),
        sheet=chosen,
        sheets=tuple(book.names),
        notices=tuple(notices),
    )


def read_sheet(
    name: str,
    stream: BinaryIO,
    options: ReadOptions,
    expected: Sequence[str],
    progress: Progress,
) -> SheetText:
    """`expected` names, when a file is scored, settle which sheet is read."""
    try:
        book = _open(name, stream, as_stored=options.as_stored)
        return _read(name, book, options, expected, progress)
    except UserError:  # which is a ValueError, but no sign of damage
        raise
    except DAMAGE:
        raise UserError(
            f"{name} is not a workbook that can be read: it is damaged, has a password or an "
            "impossible date, or is another kind of file. "
            "Save the table as CSV or .xlsx and open that.",
        ) from None
