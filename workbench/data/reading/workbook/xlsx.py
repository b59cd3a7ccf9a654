"""An .xlsx or .xlsm workbook.

openpyxl finds the sheets and formats. The cells are streamed here, because its streaming reader
gives no merged ranges and is slower.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import BinaryIO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, SHEET_MAIN_NS

from workbench.data.reading.progress import Progress, stage
from workbench.data.reading.workbook.number_formats import ImpossibleDateError, Writer, writer_for
from workbench.data.reading.workbook.sheet import Merge, Sheet
from workbench.runtime.reading.cells import number_text

MAIN = f"{{{SHEET_MAIN_NS}}}"
VALUE = f"{MAIN}v"
FORMULA = f"{MAIN}f"
TEXT = f"{MAIN}t"
RUN = f"{MAIN}r"

# The kinds of cell, as the attribute "t" has them.
NUMBER = "n"
SHARED_STRING = "s"
INLINE_STRING = "inlineStr"
FORMULA_STRING = "str"
BOOLEAN = "b"
ERROR = "e"

ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2})_")  # how a cell holds a control character
CHUNK_BYTES = 2**14
CHUNKS_BETWEEN_REPORTS = 32
REMEMBERED_VALUES = 2**14
LAST_ROW = 2**20
LAST_COLUMN = 2**14


def _string(item: Element) -> str:
    """A text with its differently styled runs joined, and without its phonetic guide."""
    text = item.findtext(TEXT, "") + "".join(run.findtext(TEXT, "") for run in item.findall(RUN))
    return _unescaped(text)


def _unescaped(text: str) -> str:
    return ESCAPED.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _plain_number(value: str) -> str:
    """Most stored numbers are already written as they should be, which saves parsing them."""
    is_tidy = len(value) < 16 and value[-1] != "0" and "E" not in value and "e" not in value
    return value if is_tidy else number_text(float(value))


def _remembering(write: Writer) -> Callable[[str], str]:
    """Dates, codes and percents repeat, and are slow to write."""
    if write is number_text:
        return _plain_number
    return lru_cache(REMEMBERED_VALUES)(lambda value: write(float(value)))


def _merge(element: Element) -> Merge:
    left, top, right, bottom = range_boundaries(element.attrib["ref"])
    return Merge(
        top=(top or 1) - 1,  # a range of whole rows or columns may leave its other bounds out
        left=(left or 1) - 1,
        bottom=(bottom or LAST_ROW) - 1,
        right=(right or LAST_COLUMN) - 1,
    )


class XlsxBook:
    has_formats = True

    def __init__(self, stream: BinaryIO, as_stored: bool) -> None:
        reader = ExcelReader(stream, read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        sheets = reader.parser.sheets
        self.names = [sheet.name for sheet in sheets]
        self.hidden = {sheet.name for sheet in sheets if sheet.state != "visible"}
        self._archive = reader.archive
        self._parts = {sheet.name: reader.parser.rels[sheet.id].target for sheet in sheets}
        self._strings_part = reader.package.find(SHARED_STRINGS)
        self._strings: list[str] | None = None
        codes = self._format_codes()
        from_1904 = reader.wb.epoch == MAC_EPOCH
        by_code = {
            code: _remembering(writer_for(code, from_1904=from_1904, as_stored=as_stored))
            for code in set(codes)
        }
        self._writers = {str(style): by_code[code] for style, code in enumerate(codes)}

    def _format_codes(self) -> list[str]:
        """For each style. openpyxl's own stylesheet refuses a whole workbook for one odd font."""
        if ARC_STYLE not in self._archive.namelist():
            return []
        styles = fromstring(self._archive.read(ARC_STYLE))
        codes = dict(BUILTIN_FORMATS)
        for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
            codes[int(custom.attrib["numFmtId"])] = custom.attrib["formatCode"]
        numbers = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
        return [codes.get(number, "General") for number in numbers]

    def _children(
        self,
        part: str,
        path: str,
        tree: TreeBuilder,
        progress: Progress,
    ) -> Iterator[Element]:
        """Each child of the element at `path`, dropped once read. The rest stays in `tree`."""
        root = tree.start("part", {})
        parser = XMLParser(target=tree)
        size = self._archive.getinfo(part).file_size
        parent = None
        with self._archive.open(part) as stream:
            for count, chunk in enumerate(iter(lambda: stream.read(CHUNK_BYTES), b"")):
                if count % CHUNKS_BETWEEN_REPORTS == 0:
                    progress(stream.tell() / size)
                parser.feed(chunk)
                if parent is None:
                    parent = root.find(path)
                if parent is not None:
                    yield from parent[:-1]  # the last may be unfinished
                    del parent[:-1]
        tree.end("part")
        parser.close()
        yield from root.iterfind(f"{path}/*")

    def _shared_strings(self, progress: Progress) -> list[str]:
        if self._strings is None and self._strings_part is not None:
            part = self._strings_part.PartName.lstrip("/")
            if part in self._archive.namelist():
                items = self._children(part, "*", TreeBuilder(), stage(progress, end=0))
                self._strings = [_string(item) for item in items]
        return self._strings or []

    def read(self, name: str, progress: Progress, most_rows: int | None = None) -> Sheet:
        strings = self._shared_strings(progress)
        sheet = Sheet()
        tree = TreeBuilder()
        row = -1
        for element in self._children(self._parts[name], f"*/{MAIN}sheetData", tree, progress):
            number = element.get("r")  # counted from 1, and optional
            row = row + 1 if number is None else int(number) - 1
            if cells := self._cells(element, row, strings, sheet):
                sheet.rows[row] = cells
            if len(sheet.rows) == most_rows:
                return sheet
        sheet.merges = [_merge(element) for element in tree.close().iter(f"{MAIN}mergeCell")]
        return sheet

    def _cells(
        self, element: Element, row: int, strings: list[str], sheet: Sheet
    ) -> dict[int, str]:
        """A row's texts by column. Cells that should have one and do not are noted in `sheet`."""
        cells = {}
        column = -1
        for cell in element:
            if place := cell.get("r"):
                column = column_index_from_string(place.rstrip("0123456789")) - 1
            else:
                column += 1
            try:
                text = self._text(cell, strings)
            except ImpossibleDateError:
                sheet.impossible_dates.append((row, column))
                continue
            if text:
                cells[column] = text
            elif text is None:
                sheet.uncalculated.append((row, column))
        return cells

    def _text(self, cell: Element, strings: list[str]) -> str | None:
        """None for a formula that was saved without its result."""
        kind = cell.get("t", NUMBER)
        if kind == INLINE_STRING:
            return "".join(map(_string, cell.findall(f"{MAIN}is")))
        value = cell.findtext(VALUE)
        if not value:
            is_uncalculated = kind != FORMULA_STRING and cell.find(FORMULA) is not None
            return None if is_uncalculated else ""
        if kind == NUMBER:
            write = self._writers.get(cell.get("s", "0"), _plain_number)
            try:
                return write(value)
            except ImpossibleDateError:
                raise
            except ValueError:  # some programs write words without saying so
                return value
        if kind == SHARED_STRING:
            return strings[int(value)]
        if kind == BOOLEAN:
            return str(value in ("1", "true"))
        return "" if kind == ERROR else _unescaped(value)
