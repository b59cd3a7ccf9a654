"""pandas' C reader over the body of a file, a piece at a time on every core.

It parses columns of plain numbers itself, ten times faster than going through text. Every other column, and any that
turns out to hold something that pandas would change, is kept as text.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.reading.csv_rows import CsvRow, read_rows
from workbench.data.reading.source import Source
from workbench.runtime.answer import Array
from workbench.runtime.reading.raw_table import Cells, Texts

Progress = Callable[[float], None]  # may raise, to cancel
PLAIN_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "?", "#N/A", "null", "NULL"]
PIECE_BYTES = 2**22
BLOCK_BYTES = 2**18
MOST_THREADS = 8
# Once glibc has freed a block this large, it keeps smaller ones for reuse (see M_MMAP_THRESHOLD in mallopt(3)).
# Otherwise each piece's buffers are paged in anew, which takes a quarter of the time.
KEPT_BYTES = 30 * 2**20


class Widths(NamedTuple):
    """Of each row that is not empty."""

    counts: Array  # its number of cells
    extents: Array  # the position after its last filled one
    lines: Array  # counted from the first data row


class Piece(NamedTuple):
    columns: dict[int, Cells | None]  # None where a column of plain numbers was not that after all
    is_even: bool  # whether every row had all of its separators


def _blocks(data: bytes, overlap: int = 0) -> list[Array]:
    """Small enough for what is worked out from each to stay in the processor's cache."""
    codes = np.frombuffer(data, dtype=np.uint8)
    return [
        codes[start : start + BLOCK_BYTES + overlap] for start in range(0, len(data), BLOCK_BYTES)
    ]


def _has_leading_zero(data: bytes, separator: str) -> bool:
    for codes in _blocks(data, overlap=2):
        opens_cell = (codes[:-2] <= ord('"')) | (codes[:-2] == ord(separator))
        if (opens_cell & (codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10)).any():
            return True
    return False


class _Gathered:
    """One column, taking in each piece as it arrives so that the pieces' memory is used again."""

    def __init__(self, is_plain: bool) -> None:
        self.values, self.rows = np.empty(0, dtype=float if is_plain else np.int32), 0
        self.known: dict[str, int] = {}
        self.is_plain, self.is_spoilt = is_plain, False

    def add(self, part: Cells | None, pieces_left: int) -> None:
        self.is_spoilt |= part is None
        if part is None or self.is_spoilt:
            return
        if isinstance(part, Texts):
            places = [self.known.setdefault(text, len(self.known)) for text in part.distinct]
            part = np.array(places, dtype=np.int32)[part.codes]
        start, self.rows = self.rows, self.rows + len(part)
        if self.rows > len(self.values):
            larger = np.empty(
                self.rows + int(1.05 * pieces_left * len(part)), dtype=self.values.dtype
            )
            larger[:start], self.values = self.values[:start], larger
        self.values[start : self.rows] = part

    def cells(self) -> Cells:
        self.values.resize(self.rows, refcheck=False)
        return self.values if self.is_plain else Texts(self.values, list(self.known))


@dataclass
class Parser:
    source: Source
    start: int  # the byte at which the first data row begins
    separator: str
    decimal: str
    progress: Progress

    def _piece(
        self, span: tuple[int, int], width: int, plain: Collection[int], only: list[int] | None
    ) -> Piece:
        # A first row of full width, or pandas would take a long row's extra cells for an index.
        data = (self.separator.join("0" * width) + "\n").encode()
        with self.source.open() as stream:
            stream.seek(span[0])
            data += stream.read(span[1] - span[0])
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=self.separator,
            decimal=self.decimal,
            header=None,
            usecols=only,
            low_memory=False,
            skipinitialspace=b" " in data,  # which costs pandas its fastest path
            keep_default_na=False,
            na_values=PLAIN_GAPS if len(plain) == width else dict.fromkeys(plain, PLAIN_GAPS),
            dtype=dict.fromkeys(set(range(width)).difference(plain), object),
        )
        separators = sum(np.count_nonzero(codes == ord(self.separator)) for codes in _blocks(data))
        columns: dict[int, Cells | None] = {}
        zeros = None
        for at, series in frame.items():
            cells = series.to_numpy()[1:]
            if at not in plain:
                codes, distinct = pd.factorize(cells, use_na_sentinel=False)
                columns[at] = texts = Texts(
                    codes, [text.strip() if isinstance(text, str) else "" for text in distinct]
                )
                separators -= texts.counts() @ np.array(
                    [text.count(self.separator) for text in texts.distinct]
                )
            elif cells.dtype.kind in "if":
                values = cells.astype(float, copy=False)
                whole = not (values[:100] % 1 > 0).any()
                zeros = (
                    _has_leading_zero(data, self.separator) if whole and zeros is None else zeros
                )
                columns[at] = (
                    None
                    if (np.abs(values) >= (1e15 if whole else np.inf)).any() or (whole and zeros)
                    else values
                )
            else:
                columns[at] = None
        return Piece(columns, bool(separators == len(frame) * (width - 1)))

    def _spans(self) -> list[tuple[int, int]]:
        cuts = [self.start]
        with self.source.open() as stream:
            while cuts[-1] < self.source.size:
                cuts.append(
                    min(
                        stream.seek(cuts[-1] + PIECE_BYTES) + len(stream.readline()),
                        self.source.size,
                    )
                )
        return list(pairwise(cuts))

    def _gather(
        self,
        spans: list[tuple[int, int]],
        width: int,
        plain: Collection[int],
        only: list[int] | None = None,
    ) -> tuple[dict[int, _Gathered], bool]:
        columns, is_even = {at: _Gathered(at in plain) for at in only or range(width)}, True
        threads = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
        try:
            for done, piece in enumerate(
                threads.map(lambda span: self._piece(span, width, plain, only), spans), 1
            ):
                is_even &= piece.is_even
                for at, column in columns.items():
                    column.add(piece.columns[at], len(spans) - done)
                self.progress(done / len(spans))
        except pd.errors.ParserError as error:
            if "EOF inside string" not in str(error) or len(spans) == 1:
                raise
            return self._gather(
                [(self.start, self.source.size)], width, plain, only
            )  # a cut fell inside quotes
        finally:
            threads.shutdown(cancel_futures=True)
        return columns, is_even

    def columns(self, width: int, plain: Collection[int]) -> tuple[list[Cells], bool]:
        """The columns, and whether every row is known to have had all of its separators."""
        np.empty(KEPT_BYTES, dtype=np.uint8)
        columns, is_even = self._gather(self._spans(), width, plain)
        if again := [at for at, column in columns.items() if column.is_spoilt]:
            columns |= self._gather(self._spans(), width, (), again)[0]
        return [column.cells() for column in columns.values()], is_even

    def _records(self) -> Iterator[CsvRow]:
        for at, record in enumerate(read_rows(self.source, self.separator, self.start)):
            if at % 2_000 == 0:
                self.progress(record.offset / self.source.size)
            yield record

    def widest(self) -> int:
        return max(len(record.cells) for record in self._records())

    def widths(self) -> Widths:
        found = []
        for record in self._records():
            if any(record.cells):
                extent = len(record.cells) if record.cells[-1] else record.extent
                found.append((len(record.cells), extent, record.line))
        return Widths(*np.array(found).T)
