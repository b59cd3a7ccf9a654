"""pandas' C reader over the body of a file, a piece at a time on every core.

It parses columns of plain numbers itself, ten times faster than going through text. Every other
column, and any that turns out to hold something that pandas would change, is kept as text.
"""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from workbench.data.reading.csv_rows import CsvRow, read_rows
from workbench.data.reading.progress import Progress
from workbench.data.reading.source import Source
from workbench.data.threads import MOST_THREADS
from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import PLAIN_GAPS
from workbench.runtime.reading.raw_table import Cells, Texts

if TYPE_CHECKING:
    from workbench.data.number_cells import NumberCells

PIECE_BYTES = 2**22
BLOCK_BYTES = 2**18
# Once glibc has freed a block this large, it keeps smaller ones for reuse (see M_MMAP_THRESHOLD in
# mallopt(3)). Otherwise each piece's buffers are paged in anew, which takes a quarter of the time.
KEPT_BYTES = 30 * 2**20
SPARE_ROOM = 1.05  # later pieces may hold a few more rows than this one
PROBED_VALUES = 100
LONG_CODE = 1e15  # from here on, a whole number may lose its last digits
ROWS_BETWEEN_REPORTS = 2_000


class RowWidths(NamedTuple):
    """Of each row that is not empty."""

    counts: Array  # its number of cells
    extents: Array  # the position after its last filled one
    lines: Array  # counted from the first data row


class Parsed(NamedTuple):
    columns: list[Cells]
    is_even: bool  # whether every row is known to have had all of its separators
    numbers: dict[int, NumberCells]  # by position, where their texts were kept too


class _Span(NamedTuple):
    """Whole lines of the source, in bytes."""

    start: int
    end: int


class _Request(NamedTuple):
    width: int
    plain: Collection[int]  # the columns that pandas may parse as numbers
    only: list[int] | None = None  # the columns to keep, if not all


class _Piece(NamedTuple):
    columns: dict[int, Cells | None]  # None where a column of plain numbers was not that after all
    is_even: bool


class _PieceBytes:
    """Quick searches of a piece, in blocks small enough to stay in the processor's cache."""

    def __init__(self, content: bytes, separator: str) -> None:
        self._codes = np.frombuffer(content, dtype=np.uint8)
        self._separator = ord(separator)

    def _blocks(self, overlap: int = 0) -> Iterator[Array]:
        for start in range(0, len(self._codes), BLOCK_BYTES):
            yield self._codes[start : start + BLOCK_BYTES + overlap]

    def count_separators(self) -> int:
        return sum(int(np.count_nonzero(block == self._separator)) for block in self._blocks())

    @cached_property
    def has_leading_zero(self) -> bool:
        for block in self._blocks(overlap=2):
            before = block[:-2]
            # Line ends, tabs and spaces all come before the quote in ASCII.
            opens_cell = (before <= ord('"')) | (before == self._separator)
            is_zero = block[1:-1] == ord("0")
            digit_follows = block[2:] - ord("0") < 10  # lower bytes wrap around
            if (opens_cell & is_zero & digit_follows).any():
                return True
        return False


def _as_texts(cells: Array) -> Texts:
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    return Texts(codes, [text.strip() if isinstance(text, str) else "" for text in distinct])


def _as_plain_numbers(cells: Array, piece: _PieceBytes) -> Array | None:
    """None if there are words or infinities, or whole numbers that may have been codes."""
    if cells.dtype.kind not in "if":
        return None
    values = cells.astype(float, copy=False)
    has_fractions = (values[:PROBED_VALUES] % 1 > 0).any()
    if has_fractions:
        return None if np.isinf(values).any() else values
    if piece.has_leading_zero or (np.abs(values) >= LONG_CODE).any():
        return None
    return values


def _count_quoted(separator: str, texts: Texts) -> int:
    per_text = np.array([text.count(separator) for text in texts.distinct])
    return int(texts.counts() @ per_text)


class _GrowingColumn:
    """Takes in each piece as it arrives, so that the pieces' memory is used again."""

    def __init__(self, *, is_plain: bool) -> None:
        self.is_spoilt = False  # set once a piece of a plain column was not plain
        self._is_plain = is_plain
        self._values = np.empty(0, dtype=float if is_plain else np.int32)
        self._rows = 0
        self._code_of: dict[str, int] = {}

    def add(self, part: Cells | None, pieces_left: int) -> None:
        if part is None or self.is_spoilt:
            self.is_spoilt = True
            return
        values = self._recoded(part) if isinstance(part, Texts) else part
        end = self._rows + len(values)
        if end > len(self._values):
            rows_to_come = int(SPARE_ROOM * pieces_left * len(values))
            self._grow_to(end + rows_to_come)
        self._values[self._rows : end] = values
        self._rows = end

    def _recoded(self, part: Texts) -> Array:
        codes = [self._code_of.setdefault(text, len(self._code_of)) for text in part.distinct]
        return np.array(codes, dtype=np.int32)[part.codes]

    def _grow_to(self, size: int) -> None:
        larger = np.empty(size, dtype=self._values.dtype)
        larger[: self._rows] = self._values[: self._rows]
        self._values = larger

    def finish(self) -> Cells:
        self._values.resize(self._rows, refcheck=False)
        if self._is_plain:
            return self._values
        return Texts(self._values, list(self._code_of))


@dataclass
class Parser:
    source: Source
    start: int  # the byte at which the first data row begins
    separator: str
    decimal: str
    progress: Progress

    def parse(self, width: int, plain: Collection[int]) -> Parsed:
        """`plain` are the columns that seem to hold nothing but plain numbers."""
        np.empty(KEPT_BYTES, dtype=np.uint8)  # freed at once: see KEPT_BYTES
        columns, is_even = self._gather(self._spans(), _Request(width, plain))
        if spoilt := [position for position, column in columns.items() if column.is_spoilt]:
            as_text, _ = self._gather(self._spans(), _Request(width, plain=(), only=spoilt))
            columns.update(as_text)
        return Parsed([column.finish() for column in columns.values()], is_even, numbers={})

    def widest_row(self) -> int:
        return max(len(row.cells) for row in self._rows())

    def row_widths(self) -> RowWidths:
        widths = []
        for row in self._rows():
            if any(row.cells):
                extent = len(row.cells) if row.cells[-1] else row.extent  # which is slower
                widths.append((len(row.cells), extent, row.line))
        counts, extents, lines = np.array(widths).T
        return RowWidths(counts=counts, extents=extents, lines=lines)

    def _rows(self) -> Iterator[CsvRow]:
        for count, row in enumerate(read_rows(self.source, self.separator, self.start)):
            if count % ROWS_BETWEEN_REPORTS == 0:
                self.progress(row.offset / self.source.size)
            yield row

    def _spans(self) -> list[_Span]:
        spans = []
        start = self.start
        with self.source.open() as stream:
            while start < self.source.size:
                stream.seek(start + PIECE_BYTES)
                stream.readline()
                end = min(stream.tell(), self.source.size)
                spans.append(_Span(start, end))
                start = end
        return spans

    def _gather(
        self, spans: list[_Span], request: _Request
    ) -> tuple[dict[int, _GrowingColumn], bool]:
        """The columns by position, and whether every piece was even."""
        columns = {
            position: _GrowingColumn(is_plain=position in request.plain)
            for position in request.only or range(request.width)
        }
        is_even = True
        threads = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
        try:
            pieces = threads.map(partial(self._parse_piece, request=request), spans)
            for done, piece in enumerate(pieces, start=1):
                is_even &= piece.is_even
                for position, column in columns.items():
                    column.add(piece.columns[position], pieces_left=len(spans) - done)
                self.progress(done / len(spans))
        except pd.errors.ParserError as error:
            cut_fell_inside_quotes = "EOF inside string" in str(error) and len(spans) > 1
            if not cut_fell_inside_quotes:
                raise
            whole_body = _Span(self.start, self.source.size)
            return self._gather([whole_body], request)
        finally:
            threads.shutdown(cancel_futures=True)
        return columns, is_even

    def _parse_piece(self, span: _Span, request: _Request) -> _Piece:
        # A first row of full width, or pandas would take a long row's extra cells for an index.
        added_row = self.separator.join("0" * request.width) + "\n"
        with self.source.open() as stream:
            stream.seek(span.start)
            content = added_row.encode() + stream.read(span.end - span.start)
        frame = self._read_frame(content, request)
        piece_bytes = _PieceBytes(content, self.separator)
        separators = piece_bytes.count_separators()
        columns: dict[int, Cells | None] = {}
        for position, series in frame.items():
            cells = series.to_numpy()[1:]  # without the added row
            if position in request.plain:
                columns[position] = _as_plain_numbers(cells, piece_bytes)
            else:
                texts = _as_texts(cells)
                separators -= _count_quoted(self.separator, texts)
                columns[position] = texts
        return _Piece(columns, is_even=separators == len(frame) * (request.width - 1))

    def _read_frame(self, content: bytes, request: _Request) -> pd.DataFrame:
        text_columns = set(range(request.width)).difference(request.plain)
        gaps = dict.fromkeys(request.plain, PLAIN_GAPS) if text_columns else PLAIN_GAPS
        return pd.read_csv(
            io.BytesIO(content),
            sep=self.separator,
            decimal=self.decimal,
            header=None,
            usecols=request.only,
            low_memory=False,
            skipinitialspace=b" " in content,  # which costs pandas its fastest path
            keep_default_na=False,
            na_values=gaps,
            dtype=dict.fromkeys(text_columns, object),
        )
