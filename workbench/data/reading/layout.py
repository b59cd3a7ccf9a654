"""Where the table is in a file: its separator, header and first data line, judged from the first rows."""

from __future__ import annotations

import csv
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from workbench.data import limits
from workbench.data.reading.source import HEAD_BYTES, Source
from workbench.data.table import SPACES
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.cells import GAP_WORDS, name_key, read_number, text_key
from workbench.runtime.reading.dates import read_date
from workbench.runtime.reading.raw_table import is_far_longer

HEAD_ROWS, HEAD_CELLS = 1_000, 10_000
HEADER_WITHIN = 100
SNIFFED_LINES = 200
LONG_RUN = re.compile(r'([^,;\t|"]{80})[^,;\t|"]+')
csv.field_size_limit(2**30)


class CsvRow(NamedTuple):
    line: int  # counted from 0
    offset: int  # in bytes
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def extent(self) -> int:
        return max((at + 1 for at, cell in enumerate(self.cells) if cell), default=0)

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


@dataclass(frozen=True)
class TableLayout:
    header: CsvRow | None
    body: list[CsvRow]  # the first data rows
    notices: list[str]


def _first_lines(source: Source) -> list[str]:
    """A sample to find the separator in, without the lines that are far longer than the rest."""
    lines: list[str] = []
    with source.open() as stream:
        for raw in islice(stream, SNIFFED_LINES):
            lines.append(raw[:HEAD_BYTES].decode(errors="ignore").rstrip("\r\n"))
            if stream.tell() > HEAD_BYTES and len(lines) > 20:
                break
    usual = statistics.median_low([len(line) for line in lines if line] or [0])
    kept: list[str] = []
    room = HEAD_BYTES
    for line in lines:
        if len(line) <= max(1_000, 50 * usual) and (len(line) <= room or not kept):
            kept.append(line)
            room -= len(line)
    return kept


def find_separator(source: Source) -> str:
    import clevercsv  # slow to import, so it stays out of the window's start-up

    lines = _first_lines(source)
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE)):
        return declared[1]
    # The time that clevercsv takes grows with the square of a cell's length.
    sample = "\n".join(LONG_RUN.sub(r"\1", line) for line in lines if line.strip())
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(",;\t|"))
    if (
        len(lines) > 1
        and "," not in lines[0]
        and all(re.fullmatch(r"-?[\d.]+(,\d+)?|", line) for line in lines[1:])
    ):
        return ";"  # one column, perhaps with decimal commas
    if dialect is not None and dialect.delimiter:
        return dialect.delimiter
    words = [line.split() for line in lines[len(lines) // 2 :] if line.strip()]
    aligned = len({len(row) for row in words}) == 1 and len(words[0]) > 2
    return SPACES if aligned and any(_kind(word) == "number" for word in words[0]) else ","


def records(source: Source, separator: str, offset: int = 0) -> Iterator[CsvRow]:
    with source.open() as stream:
        stream.seek(offset)
        reader = csv.reader(
            (line.decode(errors="replace") for line in stream),
            delimiter=separator,
            skipinitialspace=True,
        )
        line = 0
        for cells in reader:
            yield CsvRow(line, offset, [cell.strip() for cell in cells])
            line, offset = reader.line_num, stream.tell()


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


def _kind(cell: str) -> str:
    if text_key(cell) in GAP_WORDS:
        return "gap"
    if not (np.isnan(read_number(cell, ".")) and np.isnan(read_number(cell, ","))):
        return "number"
    return (
        "word" if np.isnan(read_date(cell, True)) and np.isnan(read_date(cell, False)) else "date"
    )


def _measure_columns(rows: Sequence[CsvRow], width: int) -> dict[int, str]:
    """The columns that hold numbers or dates, in which a word gives a header away."""
    found = {}
    for at in range(min(width, 300)):
        kinds = [kind for row in rows if (kind := _kind(row.cell(at))) != "gap"]
        if (
            kinds
            and (kind := statistics.mode(kinds)) != "word"
            and kinds.count(kind) >= 0.8 * len(kinds)
        ):
            found[at] = kind
    return found


def _names_measures(row: CsvRow, measures: dict[int, str]) -> bool:
    kinds = [(row.cell(at), _kind(row.cell(at)), kind) for at, kind in measures.items()]
    foreign = sum(found not in (kind, "gap") for _, found, kind in kinds)
    numbers = [cell for cell, found, kind in kinds if found == kind]
    plausible = all(cell.isdigit() for cell in numbers) and len(set(numbers)) == len(numbers)
    return foreign > len(numbers) or (foreign > 0 and plausible and _is_series(numbers))


def _is_series(cells: Sequence[str]) -> bool:
    """Years in order, or evenly spaced whole numbers, as headers of numbers are."""
    if not all(cell.isascii() and cell.isdigit() and len(cell) < 20 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    steps = {second - first for first, second in pairwise(numbers)}
    years = all(1800 <= number <= 2200 for number in numbers) and (
        min(steps, default=1) > 0 or max(steps) < 0
    )
    return years or (len(steps) <= 1 and 0 not in steps)


def _is_header_of_numbers(row: CsvRow, rows: Sequence[CsvRow]) -> bool:
    at = [at for at, cell in enumerate(row.cells) if _kind(cell) == "number"]
    cells = [row.cells[i] for i in at]
    if not _is_series(cells) or len(cells) < (2 if all(len(cell) == 4 for cell in cells) else 3):
        return False
    others = [[other.cell(i) for i in at] for other in rows if other is not row]
    alike = sum(_is_series(other) and len(other[0]) == len(cells[0]) for other in others)
    return alike <= len(rows) // 20 and (len(cells) > 3 or len(cells[0]) == 4 or cells[0] == "0")


def _guess_header(head: list[CsvRow], notices: list[str]) -> tuple[CsvRow | None, int]:
    """The header, and the position in `head` of the first data row."""
    typical = head[len(head) // 2 :][-60:]
    width = statistics.mode(len(row.cells) for row in typical)
    used = max(min(row.extent, width) for row in typical)
    measures = _measure_columns(typical, width)
    wide = [
        at
        for at, row in enumerate(head[:HEADER_WITHIN])
        if 2 * row.filled > used and row.extent >= used - 1
    ]
    wide = [
        at for at in wide if not head[at].cells[0].startswith("# ") or len(head[at].cells) == width
    ] or [0]
    ordinary = [at for at in wide if not is_far_longer(head[at].extent, width)]
    if ordinary and ordinary != wide and _names_measures(head[ordinary[0]], measures):
        wide = ordinary
    # Details above a narrow table can be as wide as it is, but an empty line then sets them apart.
    for at in wide[1:8]:
        if (
            head[at].line > head[at - 1].line + 1
            and at != wide[0] + 1
            and _names_measures(head[at], measures)
        ):
            return head[at], at + 1
    naming = [at for at in wide[:8] if _names_measures(head[at], measures)]
    if naming and all(head[at].filled < head[naming[0]].filled for at in wide if at < naming[0]):
        run = [at for step, at in enumerate(naming) if at == naming[0] + step]
        best = max(
            run, key=lambda at: (head[at].filled, head[at].line > head[at - 1].line + 1, -at)
        )
        return head[best], best + 1
    at = wide[0]
    row, below = head[at], head[at + 1 :]
    if _is_header_of_numbers(row, typical) or row.cells == [
        "",
        *map(str, range(len(row.cells) - 1)),
    ]:
        notices.append(
            f"Line {row.line + 1} is taken as the header, although it has numbers as names."
        )
        return row, at + 1
    repeats = sum(
        any(other.cell(i) == cell for other in below) for i, cell in enumerate(row.cells) if cell
    )
    if (
        not any(_kind(row.cell(i)) == kind for i, kind in measures.items())
        and 2 * repeats < row.filled
    ):
        if measures and not _names_measures(row, measures):
            notices.append(
                f"Line {row.line + 1} is taken as the header. If it is data, set the header row to 0."
            )
        return row, at + 1
    while at and len(head[at - 1].cells) == width and head[at - 1].filled > 1:
        at -= 1  # data rows with many gaps, not titles
    notices.append(
        "The first row looks like data, so the columns are named column_1, column_2 and so on."
    )
    return None, at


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
