"""An Excel 97 to 2003 workbook, through xlrd."""

from __future__ import annotations

import io
from itertools import islice
from typing import BinaryIO

import xlrd

from workbench.data.reading.progress import Progress
from workbench.data.reading.workbook.number_formats import ImpossibleDateError, writer_for
from workbench.data.reading.workbook.sheet import ROWS_BETWEEN_REPORTS, Merge, Sheet


class XlsBook:
    has_formats = True

    def __init__(self, stream: BinaryIO, as_stored: bool) -> None:
        self._book = xlrd.open_workbook(
            file_contents=stream.read(),
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),  # or its remarks go to stdout
        )
        self.names = self._book.sheet_names()
        self.hidden = {sheet.name for sheet in self._book.sheets() if sheet.visibility}
        codes = [self._book.format_map[style.format_key].format_str for style in self._book.xf_list]
        from_1904 = bool(self._book.datemode)
        self._writers = [
            writer_for(code or "General", from_1904=from_1904, as_stored=as_stored)
            for code in codes
        ]

    def _text(self, cell: xlrd.sheet.Cell) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return self._writers[cell.xf_index](float(cell.value))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else ""

    def read(self, name: str, progress: Progress, most_rows: int | None = None) -> Sheet:
        stored = self._book.sheet_by_name(name)
        sheet = Sheet()
        for top, below, left, beyond in stored.merged_cells:
            sheet.merges.append(Merge(top=top, left=left, bottom=below - 1, right=beyond - 1))
        for row, cells in enumerate(islice(stored.get_rows(), most_rows)):
            if row % ROWS_BETWEEN_REPORTS == 0:
                progress(row / stored.nrows)
            for column, cell in enumerate(cells):
                try:
                    if text := self._text(cell):
                        sheet.rows.setdefault(row, {})[column] = text
                except ImpossibleDateError:
                    sheet.impossible_dates.append((row, column))
        return sheet
