"""Rewriting the lines of a source that pandas would misread, or pad every other row to."""

from __future__ import annotations

import csv
import io
import statistics
from dataclasses import replace
from itertools import chain, pairwise

from workbench.data.reading.csv_rows import CsvRow, read_rows
from workbench.data.reading.layout import TableLayout
from workbench.data.reading.source import Source, stretches
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.quotes import has_doubtful_quotes, mend_quotes
from workbench.runtime.reading.raw_table import is_far_longer

STRETCH_BYTES = 2**18
MOST_PADDING = 2_000_000  # cells


def with_standard_quotes(source: Source, separator: str) -> tuple[Source, list[str]]:
    """Returns notices too."""
    if source.sheet:  # a workbook's cells were quoted by this program
        return source, []
    with source.open() as stream:
        if not any(map(has_doubtful_quotes, stretches(stream, STRETCH_BYTES))):
            return source, []
    text = source.read().decode()
    mended, notices = mend_quotes(text, separator, source.name)
    if mended == text:
        return source, notices
    return source.with_content(mended.encode()), notices


def _median_width(layout: TableLayout) -> int:
    return statistics.median_low(len(row.cells) for row in layout.body)


def usual_width(layout: TableLayout) -> int:
    named_columns = layout.header.extent if layout.header else 0
    return max(_median_width(layout), named_columns)


def with_usable_header(source: Source, layout: TableLayout) -> TableLayout:
    """Refuses a header that would make a large table of next to nothing but gaps."""
    header = layout.header
    if header is None or not is_far_longer(len(header.cells), _median_width(layout)):
        return layout
    body = layout.body
    if is_far_longer(header.extent, layout.widest_row) and len(body) > 1:
        row_bytes = (body[-1].offset - body[0].offset) / (len(body) - 1)
        if header.extent * source.size / row_bytes > MOST_PADDING:
            raise UserError(
                f"Line {header.line + 1:,} of {source.name} has {header.extent:,} cells, but the "
                f"rows under it have {layout.widest_row:,}. "
                "Mend that line, or choose another header row."
            )
    trimmed = header._replace(cells=header.cells[: header.extent])
    return replace(layout, header=trimmed)


def _folded(row: CsvRow, width: int, separator: str) -> CsvRow:
    if not is_far_longer(len(row.cells), width):
        return row
    cells = row.cells[:width]
    if surplus := row.cells[width : row.extent]:
        cells.append(separator.join(surplus))
    return row._replace(cells=cells)


def _csv_line(row: CsvRow, separator: str) -> bytes:
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(row.cells)
    return line.getvalue().encode()


def with_long_rows_folded(
    source: Source, layout: TableLayout, separator: str
) -> tuple[Source, TableLayout]:
    """Each row that is far longer than the others gets its extra cells as one."""
    width = usual_width(layout)
    first = layout.body[0]
    content = source.read()
    rows = read_rows(source, separator, first.offset)
    end = CsvRow(line=0, offset=len(content), cells=[])
    rewritten = io.BytesIO()
    copied_up_to = 0
    overfull = []
    for row, following in pairwise(chain(rows, [end])):
        if not is_far_longer(len(row.cells), width):
            continue
        rewritten.write(content[copied_up_to : row.offset])
        rewritten.write(_csv_line(_folded(row, width, separator), separator))
        copied_up_to = following.offset
        if row.extent > width:
            overfull.append(f"line {first.line + row.line + 1:,} has {row.extent:,}")
    rewritten.write(content[copied_up_to:])
    if overfull:
        layout.notices.append(
            f"Rows have {counted(width, 'cell')}, but {listed(overfull, quote='')}. "
            "The extra cells are joined into one. Check whether line ends are missing there."
        )
    body = [_folded(row, width, separator) for row in layout.body]
    return source.with_content(rewritten.getvalue()), replace(layout, body=body)
