"""Where the table is in a file: its header and first data line, judged from the first rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.data import limits
from workbench.data.reading.csv_rows import CsvRow, read_rows
from workbench.data.reading.header import HEADER_WITHIN, HeaderChoice, guess_header
from workbench.data.reading.source import Source
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.cells import name_key

MOST_HEAD_ROWS = 1_000
MOST_HEAD_CELLS = 10_000
FEWEST_HEAD_ROWS = 21  # however wide they are
NO_HEADER = 0  # as a header row
MADE_UP_NAME = re.compile(r"column_\d+")


@dataclass(frozen=True)
class TableLayout:
    header: CsvRow | None
    body: list[CsvRow]  # the first data rows
    notices: list[str]

    @property
    def widest_row(self) -> int:
        return max(len(row.cells) for row in self.body)


def find_layout(
    source: Source, separator: str, header_row: int | None, expected: Sequence[str] = ()
) -> TableLayout:
    """`expected` names, when a file is scored, settle which line is the header."""
    head = _read_head(source, separator)
    if not head:
        raise UserError(f"{source.name} is empty. Choose a file with a table in it.")
    if header_row is None and expected:
        header_row = _header_row_with(expected, head)
    if header_row is None:
        choice = guess_header(head)
    else:
        choice = _given_header(source, head, header_row)

    body = head[choice.first_data_row :]
    if not body:
        raise UserError(
            f"{source.name} has a header but no rows. Choose a file with data under its header."
        )
    notices = []
    if above := [row for row in head[: choice.first_data_row] if row is not choice.header]:
        notices.append(_left_out_notice(above))
    if choice.notice:
        notices.append(choice.notice)
    return TableLayout(header=choice.header, body=body, notices=notices)


def _read_head(source: Source, separator: str) -> list[CsvRow]:
    """The first rows that hold something."""
    head = []
    cells = 0
    for row in read_rows(source, separator):
        if len(row.cells) > limits.COLUMNS and row.extent > limits.COLUMNS:
            raise UserError(
                f"Line {row.line + 1:,} of {source.name} has {row.extent:,} columns; the "
                f"limit is {limits.COLUMNS:,}. Mend that line, or save fewer columns."
            )
        if row.filled and not _declares_the_separator(row):
            head.append(row)
            cells += len(row.cells)
        has_enough_cells = cells > MOST_HEAD_CELLS and len(head) >= FEWEST_HEAD_ROWS
        if has_enough_cells or len(head) >= MOST_HEAD_ROWS:
            break
    return head


def _declares_the_separator(row: CsvRow) -> bool:
    return row.line == 0 and row.cells[0].lower().startswith("sep=")


def _header_row_with(expected: Sequence[str], head: list[CsvRow]) -> int | None:
    """The line, counted from 1, that has more than half of the names."""
    keys = {name_key(name) for name in expected}

    def matches(row: CsvRow) -> int:
        return len(keys.intersection(map(name_key, row.cells)))

    if matches(head[0]) == len(keys):  # no line can do better
        return head[0].line + 1
    best = max(head[:HEADER_WITHIN], key=matches)
    if matches(best) > len(keys) / 2:
        return best.line + 1
    if all(MADE_UP_NAME.fullmatch(name) for name in expected):
        return NO_HEADER  # as in training
    return None


def _given_header(source: Source, head: list[CsvRow], header_row: int) -> HeaderChoice:
    if header_row == NO_HEADER:
        return HeaderChoice(header=None, first_data_row=0)
    for position, row in enumerate(head):
        if row.line + 1 == header_row:
            return HeaderChoice(header=row, first_data_row=position + 1)
    raise UserError(
        f"Line {header_row} of {source.name} is empty or past its end. Choose another header row."
    )


def _left_out_notice(rows: list[CsvRow]) -> str:
    first_cells = [next(cell for cell in row.cells if cell) for row in rows]
    return f"Left out {counted(len(rows), 'line')} above the table ({listed(first_cells)})."
