"""Where the table is in a file: its separator, header and first data line, judged from the first rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data import limits
from workbench.data.reading.csv_rows import CsvRow, records
from workbench.data.reading.header import (
    HEADER_WITHIN,
    _guess_header,
)
from workbench.data.reading.source import Source
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.cells import name_key

HEAD_ROWS, HEAD_CELLS = 1_000, 10_000


@dataclass(frozen=True)
class TableLayout:
    header: CsvRow | None
    body: list[CsvRow]  # the first data rows
    notices: list[str]


def _head(source: Source, separator: str) -> list[CsvRow]:
    head, cells = [], 0
    for record in records(source, separator):
        if len(record.cells) > limits.COLUMNS and record.extent > limits.COLUMNS:
            raise UserError(
                f"Line {record.line + 1:,} of {source.name} has {record.extent:,} columns; the "
                f"limit is {limits.COLUMNS:,}. Mend that line, or save fewer columns."
            )
        if record.filled and not (record.line == 0 and record.cells[0].lower().startswith("sep=")):
            head.append(record)
            cells += len(record.cells)
        if len(head) >= HEAD_ROWS or (cells > HEAD_CELLS and len(head) > 20):
            break
    return head


def find_layout(
    source: Source, separator: str, header_row: int | None, expected: Sequence[str] = ()
) -> TableLayout:
    """`expected` names, when a file is scored, settle which line is the header."""
    head, notices = _head(source, separator), list[str]()
    if not head:
        raise UserError(f"{source.name} is empty. Choose a file with a table in it.")
    keys = set(map(name_key, expected))
    matches = [
        len(keys.intersection(map(name_key, row.cells)))
        for row in head[: HEADER_WITHIN if keys else 0]
    ]
    if header_row is None and 2 * max(matches, default=0) > len(keys):
        header_row = head[int(np.argmax(matches))].line + 1
    if (
        header_row is None
        and expected
        and all(re.fullmatch(r"column_\d+", name) for name in expected)
    ):
        header_row = 0  # as in training
    if header_row is None:
        header, first = _guess_header(head, notices)
    elif header_row == 0:
        header, first = None, 0
    else:
        first = next((at + 1 for at, row in enumerate(head) if row.line == header_row - 1), 0)
        if not first:
            raise UserError(
                f"Line {header_row} of {source.name} is empty or past its end. Choose another header row."
            )
        header = head[first - 1]
    if above := head[: first - (header is not None)]:
        starts = listed(next(filter(None, row.cells)) for row in above)
        notices.insert(0, f"Left out {counted(len(above), 'line')} above the table ({starts}).")
    if first >= len(head):
        raise UserError(
            f"{source.name} has a header but no rows. Choose a file with data under its header."
        )
    return TableLayout(header, head[first:], notices)
