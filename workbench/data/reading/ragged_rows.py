"""Notices of rows that do not have the table's shape."""

from __future__ import annotations

import numpy as np

from workbench.data.reading.grid import is_blank
from workbench.data.reading.layout import TableLayout
from workbench.data.reading.parsing import Parsed, Parser
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted, listed, listed_rows
from workbench.runtime.reading.raw_table import Cells, Texts


def ragged_row_notices(
    parsed: Parsed, parser: Parser, layout: TableLayout, header: list[str]
) -> list[str]:
    """Of rows with too few or too many cells. The slow count is made only if there are signs."""
    named_width = max((position + 1 for position, name in enumerate(header) if name), default=0)
    usual_extent = int(np.median([row.extent for row in layout.body]))
    width = max(named_width, usual_extent)
    extra_columns = parsed.columns[width:] if header else []
    if parsed.is_even and all(is_blank(cells).all() for cells in extra_columns):
        return []
    widths = parser.row_widths()

    def describe(rows: Array, comparison: str) -> str:
        subject = counted(len(rows), "row has", "rows have")
        line = layout.body[0].line + widths.lines[rows[0]] + 1
        where = "on" if len(rows) == 1 else "starting on"
        return (
            f"{subject} {comparison} than {width} cells ({listed_rows(rows)}), "
            f"{where} line {line:,} of the file."
        )

    notices = []
    short_rows = np.flatnonzero(widths.counts < width)
    if len(short_rows):
        notices.append(f"{describe(short_rows, 'fewer')} The last columns are taken as gaps there.")
    long_rows = np.flatnonzero(widths.extents > width)
    if len(long_rows):
        notices.append(
            f"{describe(long_rows, 'more')} The extra cells are kept in an added column. "
            "A separator inside a value may have shifted the others."
        )
    return notices


def swallowed_row_notices(columns: list[Cells], separator: str) -> list[str]:
    """Of the first cell in each column that holds a line end and a whole row's separators."""
    separators_in_a_row = max(1, len(columns) - 1)
    notices = []
    for position, cells in enumerate(columns):
        if not isinstance(cells, Texts):
            continue
        for text in cells.distinct:
            if "\n" in text and text.count(separator) >= separators_in_a_row:
                lines = text.count("\n") + 1
                row = int(np.argmax(cells.codes == cells.distinct.index(text)))
                notices.append(
                    f"A cell of row {row + 1:,}, column {position + 1} ({listed([text])}) has "
                    f"{lines:,} lines, and seems to hold whole rows. Check its quotes."
                )
                break
    return notices
