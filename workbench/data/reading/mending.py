"""Rewriting the lines of a source that pandas would misread, or pad every other row to."""

from __future__ import annotations

import csv
import io
import statistics
from dataclasses import replace
from itertools import chain, pairwise

from workbench.data.reading.csv_rows import CsvRow, read_rows
from workbench.data.reading.layout import TableLayout
from workbench.data.reading.source import Source
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.quotes import has_doubtful_quotes, mend_quotes
from workbench.runtime.reading.raw_table import is_far_longer

STRETCH_BYTES = 2**18
MOST_PADDING = 2_000_000  # cells


def _with_content(source: Source, content: bytes) -> Source:
    return replace(source, open=lambda: io.BytesIO(content), size=len(content))


def with_standard_quotes(source: Source, separator: str) -> tuple[Source, list[str]]:
    if source.sheet:  # a workbook's cells were quoted by this program
        return source, []
    with source.open() as stream:
        stretches = iter(lambda: stream.read(STRETCH_BYTES) + stream.readline(), b"")
        if not any(map(has_doubtful_quotes, stretches)):
            return source, []
        stream.seek(0)
        text = stream.read().decode()
    mended, notices = mend_quotes(text, separator, source.name)
    if mended == text:
        return source, notices
    return _with_content(source, mended.encode()), notices


def usual_width(layout: TableLayout) -> int:
    rows = statistics.median_low(len(row.cells) for row in layout.body)
    return max(rows, layout.header.extent if layout.header else 0)


def with_usable_header(source: Source, layout: TableLayout) -> TableLayout:
    """Refuses a header that would make a large table of next to nothing but gaps."""
    header = layout.header
    widths = [len(row.cells) for row in layout.body]
    if header is None or not is_far_longer(len(header.cells), statistics.median_low(widths)):
        return layout
    if is_far_longer(header.extent, max(widths)) and len(layout.body) > 1:
        row_bytes = (layout.body[-1].offset - layout.body[0].offset) / (len(layout.body) - 1)
        if header.extent * source.size / row_bytes > MOST_PADDING:
            raise UserError(
                f"Line {header.line + 1:,} of {source.name} has {header.extent:,} cells, but the "
                f"rows under it have {max(widths):,}. Mend that line, or choose another header row."
            )
    return replace(layout, header=header._replace(cells=header.cells[: header.extent]))


def _folded(row: CsvRow, width: int, separator: str) -> CsvRow:
    if not is_far_longer(len(row.cells), width):
        return row
    surplus = row.cells[width : row.extent]
    cells = [*row.cells[:width], separator.join(surplus)] if surplus else row.cells[:width]
    return row._replace(cells=cells)


def with_long_rows_folded(
    source: Source, layout: TableLayout, separator: str
) -> tuple[Source, TableLayout]:
    """Each row that is far longer than the others gets its extra cells as one."""
    width = usual_width(layout)
    first = layout.body[0]
    with source.open() as stream:
        content = stream.read()
    end = CsvRow(line=0, offset=len(content), cells=[])
    rewritten = io.BytesIO()
    copied = 0
    overfull = []
    for row, following in pairwise(chain(read_rows(source, separator, first.offset), [end])):
        if not is_far_longer(len(row.cells), width):
            continue
        line = io.StringIO()
        writer = csv.writer(line, delimiter=separator, lineterminator="\n")
        writer.writerow(_folded(row, width, separator).cells)
        rewritten.write(content[copied : row.offset] + line.getvalue().encode())
        copied = following.offset
        if row.extent > width:
            overfull.append(f"line {first.line + row.line + 1:,} has {row.extent:,}")
    rewritten.write(content[copied:])
    if overfull:
        layout.notices.append(
            f"Rows have {counted(width, 'cell')}, but {listed(overfull, quote='')}. "
            "The extra cells are joined into one. Check whether line ends are missing there."
        )
    body = [_folded(row, width, separator) for row in layout.body]
    return _with_content(source, rewritten.getvalue()), replace(layout, body=body)
