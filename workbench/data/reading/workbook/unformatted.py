"""Any other workbook, such as .xlsb or .ods, through calamine, which gives no number formats."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from workbench.data import limits
from workbench.data.reading.progress import Progress
from workbench.data.reading.workbook.number_formats import duration_text
from workbench.data.reading.workbook.sheet import ROWS_BETWEEN_REPORTS, Merge, Sheet, cell_names
from workbench.runtime.errors import UserError
from workbench.runtime.reading.cells import number_text


@contextmanager
def _panic_as_error() -> Iterator[None]:
    """A panic in Rust is no Exception, so nothing else catches it. Its class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise CalamineError(str(error)) from None


class UnformattedBook:
    has_formats = False

    def __init__(self, stream: BinaryIO, as_stored: bool) -> None:
        with _panic_as_error():
            self._book = CalamineWorkbook.from_filelike(stream)
        self._as_stored = as_stored
        self.names = self._book.sheet_names
        sheets = self._book.sheets_metadata
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def _text(self, cell: object) -> str:
        if isinstance(cell, float):
            return number_text(cell)
        if isinstance(cell, dt.timedelta) and not self._as_stored:
            return duration_text(cell / dt.timedelta(days=1))
        return str(cell)

    def read(self, name: str, progress: Progress, most_rows: int | None = None) -> Sheet:
        with _panic_as_error():
            stored = self._book.get_sheet_by_name(name)
            if stored.end and stored.height * stored.width > limits.SHEET_CELLS:
                raise UserError(
                    f"Sheet '{name}' reaches to cell {cell_names([stored.end])}, past the limit of "
                    f"{limits.SHEET_CELLS:,} cells. Clear any stray cells, or save it as .xlsx.",
                )
            rows = stored.to_python(nrows=most_rows)
            merged = stored.merged_cell_ranges or []
        sheet = Sheet()
        for (top, left), (bottom, right) in merged:
            sheet.merges.append(Merge(top=top, left=left, bottom=bottom, right=right))
        top, left = stored.start or (0, 0)
        for row, cells in enumerate(rows):
            if row % ROWS_BETWEEN_REPORTS == 0:
                progress(row / len(rows))
            texts = {
                column: self._text(cell)
                for column, cell in enumerate(cells, start=left)
                if cell != ""
            }
            if texts:
                sheet.rows[top + row] = texts
        return sheet
