"""The cells of a file, column by column, before their types are judged.

pandas parses columns of plain numbers itself, which is ten times faster than going through text. Every other column,
and any that turns out to hold something pandas would change, is kept as text.
"""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd

from workbench.data import limits
from workbench.data.layout import Layout, find_layout, find_separator, records
from workbench.data.source import Source, from_text
from workbench.data.table import SPACES, Reading, ReadOptions
from workbench.runtime.answer import Array
from workbench.runtime.cells import decimal_evidence, number_text
from workbench.runtime.errors import UserError, counted, listed

Progress = Callable[[float], None]  # may raise, to cancel
PLAIN_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "?", "#N/A", "null", "NULL"]


class Texts(NamedTuple):
    codes: Array
    distinct: list[str]

    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.distinct))


Cells = Texts | Array


def cell_text(cells: Cells, row: int) -> str:
    if isinstance(cells, Texts):
        return cells.distinct[cells.codes[row]]
    return "" if np.isnan(cells[row]) else number_text(cells[row])


@dataclass
class Grid:
    names: list[str]
    columns: list[Cells]
    reading: Reading
    decimal_is_proven: bool
    notices: list[str]

    @property
    def rows(self) -> int:
        first = self.columns[0]
        return len(first.codes if isinstance(first, Texts) else first)

    def keep(self, rows: Array) -> None:
        for at, cells in enumerate(self.columns):
            if isinstance(cells, Texts):
                codes, used = pd.factorize(cells.codes[rows])
                self.columns[at] = Texts(codes, [cells.distinct[code] for code in used])
            else:
                self.columns[at] = cells[rows]


def is_blank(cells: Cells) -> Array:
    return np.array([not text for text in cells.distinct])[cells.codes] if isinstance(cells, Texts) else np.isnan(cells)


class _Watched(io.RawIOBase):
    """Reports progress as pandas reads, and notes on the way what pandas does not tell."""

    def __init__(self, stream: BinaryIO, size: int, separator: str, progress: Progress) -> None:
        self.stream, self.size, self.progress = stream, size, progress
        self.starts, self.separators, self.has_leading_zero, self.tail = (ord(separator), *b'\n" '), 0, False, b"\n"

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self.stream.read(len(buffer))
        self.progress(self.stream.tell() / self.size)
        if b"\0" in chunk:
            raise UserError("The file has binary data among its text. Save the table as CSV again and open that.")
        data = np.frombuffer(self.tail + chunk, dtype=np.uint8)
        self.separators += int(np.count_nonzero(data[len(self.tail) :] == self.starts[0]))
        if not self.has_leading_zero:
            opens = np.logical_or.reduce([data[:-2] == start for start in self.starts])
            self.has_leading_zero = bool((opens & (data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10)).any())
        self.tail = data[-2:].tobytes()
        buffer[: len(chunk)] = chunk
        return len(chunk)


def _plain_columns(layout: Layout, width: int, decimal: str, separator: str) -> list[int]:
    plain = re.compile(rf"[-+]?(?:0|[1-9]\d{{0,14}})?(?:{re.escape(decimal)}\d*)?(?:[eE][-+]?\d+)?", re.ASCII)
    found = []
    for at in range(width):
        cells = {row.cell(at) for row in layout.body}.difference(PLAIN_GAPS)
        if cells and all(map(plain.fullmatch, cells)):
            proven, ambiguous = decimal_evidence(cells)
            if proven or not ambiguous or (decimal == "." and separator != ";"):
                found.append(at)
    return found


def _texts(cells: pd.Series) -> Texts:
    codes, distinct = pd.factorize(cells.to_numpy(), use_na_sentinel=False)
    return Texts(codes, [text.strip() if isinstance(text, str) else "" for text in distinct])


class _Parser:
    def __init__(self, source: Source, layout: Layout, separator: str, decimal: str, progress: Progress) -> None:
        self.source, self.layout, self.separator, self.decimal, self.progress = (
            source,
            layout,
            separator,
            decimal,
            progress,
        )

    def frame(self, width: int, plain: Sequence[int], only: list[int] | None = None) -> pd.DataFrame:
        with self.source.open() as stream, warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            stream.seek(self.layout.body[0].offset)
            self.watched = _Watched(stream, self.source.size, self.separator, self.progress)
            return pd.read_csv(
                io.BufferedReader(self.watched, 2**18),
                sep=self.separator,
                decimal=self.decimal,
                header=None,
                names=range(width),
                usecols=only,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=dict.fromkeys(plain, PLAIN_GAPS),
                dtype=dict.fromkeys(set(range(width)).difference(plain), object),
            )

    def widths(self) -> tuple[Array, Array]:
        """For each row that is not empty, its number of cells, and the position after its last filled one."""
        found: list[tuple[int, int]] = []
        for record in records(self.source, self.separator, self.layout.body[0].offset):
            if len(found) % 2_000 == 0:
                self.progress(record.offset / self.source.size)
            if any(record.cells):
                found.append((len(record.cells), len(record.cells) if record.cells[-1] else record.extent))
        counts, extents = np.array(found).T
        return counts, extents

    def columns(self, width: int, plain: list[int]) -> tuple[list[Cells], bool]:
        """The columns, and whether every row had all of its separators."""
        frame = self.frame(width, plain)
        separators, rows, leading_zero = self.watched.separators, len(frame), self.watched.has_leading_zero
        columns: dict[int, Cells] = {}
        for at in range(width):
            cells = frame.pop(at)
            if at not in plain:
                columns[at] = _texts(cells)
            elif cells.dtype.kind in "if":
                values = cells.to_numpy(dtype=float)
                whole = not (values[:1000] % 1 > 0).any()
                if not (np.abs(values) >= (1e15 if whole else np.inf)).any() and not (whole and leading_zero):
                    columns[at] = values
        if again := [at for at in range(width) if at not in columns]:
            try:
                frame = self.frame(width, [], again)
            except pd.errors.ParserError:  # pandas cannot pick columns from rows that are all short
                frame = self.frame(width, [])
            columns.update({at: _texts(frame[at]) for at in again})
        for cells in columns.values():
            if isinstance(cells, Texts):
                separators -= cells.counts() @ np.array([text.count(self.separator) for text in cells.distinct])
        return [columns[at] for at in range(width)], separators == rows * (width - 1)


def _note_ragged(counts: Array, extents: Array, expected: int, notices: list[str]) -> None:
    if len(short := np.flatnonzero(counts < expected) + 1):
        notices.append(
            f"{counted(len(short), 'row has', 'rows have')} fewer than {expected} cells (row {listed(short, quote='')}); "
            "the last columns are taken as gaps there."
        )
    if len(long := np.flatnonzero(extents > expected) + 1):
        notices.append(
            f"{counted(len(long), 'row has', 'rows have')} more than {expected} cells (row {listed(long, quote='')}). "
            "The extra cells are kept in an added column. A separator inside a value may have shifted the others."
        )


def _names(header: Sequence[str], width: int, notices: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at in range(width):
        name = wanted = (" ".join(header[at].split()) if at < len(header) else "") or f"column_{at + 1}"
        copies = 0
        while name in names or (copies and name in header):
            copies += 1
            name = f"{wanted}.{copies}"
        if copies:
            notices.append(f"The name '{wanted}' is repeated; column {at + 1} is called '{name}'.")
        names[name] = None
    return list(names)


def _drop_empty(grid: Grid, named: list[bool]) -> None:
    empty, kept = np.ones(grid.rows, dtype=bool), []
    for at, cells in enumerate(grid.columns):
        blank = is_blank(cells)
        empty &= blank
        if named[at] or not blank.all():
            kept.append(at)
    grid.names, grid.columns = [grid.names[at] for at in kept], [grid.columns[at] for at in kept]
    if empty.any():
        grid.notices.append(f"Left out {counted(int(empty.sum()), 'row')} without a single value.")
        grid.keep(~empty)


def read_grid(
    source: Source, options: ReadOptions, progress: Progress, verbatim: bool = False, expected: Sequence[str] = ()
) -> Grid:
    """With `verbatim`, every cell stays the text that it was."""
    separator = chosen = source.separator or options.separator or find_separator(source)
    if separator == SPACES:
        with source.open() as stream:
            lines = ("\t".join(line.decode(errors="replace").split()) for line in stream)
            source, separator = from_text(source.name, "\n".join(lines), encoding=source.encoding), "\t"
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise UserError(f"The separator must be one plain character, such as , ; | or a tab, not {separator!r}.")
    try:
        layout = find_layout(source, separator, options.header_row, expected)
        grid = _parse(source, layout, separator, options, progress, verbatim)
    except UnicodeDecodeError:
        raise UserError(f"{source.name} is not {source.encoding} text. Choose another encoding.") from None
    except (csv.Error, pd.errors.ParserError) as error:
        row = re.search(r"EOF inside string starting at row (\d+)", str(error))
        cause = f"a quotation mark near row {int(row[1]) + 1} is never closed" if row else "its lines are broken"
        raise UserError(f"{source.name} cannot be read: {cause}. Mend that, or save it again as CSV.") from None
    skipped, words = (layout.header or layout.body[0]).line, options.gap_words
    facts = grid.reading.decimal, skipped, layout.header is not None, words, source.sheet, source.sheets
    grid.reading = Reading(source.encoding, chosen, *facts)
    if len(source.sheets) > 1 and options.sheet is None:
        grid.notices.insert(0, f"The workbook has {len(source.sheets)} sheets; '{source.sheet}' was read.")
    return grid


def _parse(
    source: Source, layout: Layout, separator: str, options: ReadOptions, progress: Progress, verbatim: bool
) -> Grid:
    notices, header = layout.notices, list(layout.header.cells) if layout.header else []
    proven = options.decimal or decimal_evidence(cell for row in layout.body[:200] for cell in row.cells)[0]
    decimal = "." if source.sheet else proven or ("," if separator == ";" else ".")
    if layout.header and len(layout.body) > 1 and all(row.extent == len(header) + 1 for row in layout.body):
        if len({row.cells[0] for row in layout.body}) < len(layout.body):
            raise UserError(
                f"Every row of {source.name} has one more cell than its header. Add the missing name, or check for "
                "a separator inside the values."
            )
        notices.append("The header is one name short, so the first column is taken as row names.")
        header.insert(0, "")
    width = max(len(header), *(len(row.cells) for row in layout.body))
    parser = _Parser(source, layout, separator, "." if decimal == separator else decimal, progress)
    quick = not (verbatim or options.gap_words or decimal == separator)
    names = _names(header, width, [])
    plain = _plain_columns(layout, width, decimal, separator) if quick else []
    plain = [at for at in plain if options.types.get(names[at], "number") == "number"]
    try:
        columns, even = parser.columns(width, plain)
    except pd.errors.ParserError as error:
        if "Expected" not in str(error):
            raise
        width = int(parser.widths()[0].max())
        if width > limits.COLUMNS:
            raise UserError(f"A row of {source.name} has {width:,} cells; the limit is {limits.COLUMNS:,}.") from None
        columns, even = parser.columns(width, plain)
    expected = max((at + 1 for at, name in enumerate(header) if name), default=0)
    usual = int(np.median([row.extent for row in layout.body]))
    if not even or any(not is_blank(cells).all() for cells in columns[max(expected, usual) :] if header):
        _note_ragged(*parser.widths(), max(expected, usual), notices)
    for at, cells in enumerate(columns):
        for text in cells.distinct if isinstance(cells, Texts) else ():
            if "\n" in text and text.count(separator) >= max(1, width - 1):
                notices.append(
                    f"A cell of column {at + 1} ({listed([text])}) seems to hold whole rows. Check its quotes."
                )
                break
    reading = Reading(source.encoding, separator, decimal, 0, bool(header))
    grid = Grid(_names(header, width, notices), columns, reading, bool(proven), notices)
    _drop_empty(grid, [at < len(header) and bool(header[at]) for at in range(width)])
    return grid
