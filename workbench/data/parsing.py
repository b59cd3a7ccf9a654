"""pandas' C reader over the body of a file, a piece at a time on every core.

It parses columns of plain numbers itself, ten times faster than going through text. Every other column, and any that
turns out to hold something that pandas would change, is kept as text.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.layout import records
from workbench.data.source import Source
from workbench.runtime.answer import Array

Progress = Callable[[float], None]  # may raise, to cancel
PLAIN_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "?", "#N/A", "null", "NULL"]
PIECE_BYTES = 2**22
MOST_THREADS = 8


class Texts(NamedTuple):
    codes: Array
    distinct: list[str]

    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.distinct))


Cells = Texts | Array


class Piece(NamedTuple):
    columns: dict[int, Cells | None]  # None where a column of plain numbers was not that after all
    is_even: bool  # whether every row had all of its separators


def _has_leading_zero(data: bytes, separator: str) -> bool:
    codes = np.frombuffer(data, dtype=np.uint8)
    before = codes[:-2]
    return bool(
        (
            ((before <= ord('"')) | (before == ord(separator)))
            & (codes[1:-1] == ord("0"))
            & (codes[2:] - ord("0") < 10)
        ).any()
    )


def _joined(parts: list[Cells]) -> Cells:
    texts = [part for part in parts if isinstance(part, Texts)]
    if not texts:
        return np.concatenate([part for part in parts if isinstance(part, np.ndarray)])
    known: dict[str, int] = {}
    codes = [
        np.array([known.setdefault(text, len(known)) for text in part.distinct], dtype=np.int32)[part.codes]
        for part in texts
    ]
    return Texts(np.concatenate(codes), list(known))


@dataclass
class Parser:
    source: Source
    start: int  # the byte at which the first data row begins
    separator: str
    decimal: str
    progress: Progress

    def _piece(self, span: tuple[int, int], width: int, plain: Collection[int], only: list[int] | None) -> Piece:
        with self.source.open() as stream:
            stream.seek(span[0])
            # A first row of full width, or pandas would take a long row's extra cells for an index.
            data = (self.separator.join("0" * width) + "\n").encode() + stream.read(span[1] - span[0])
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=self.separator,
            decimal=self.decimal,
            header=None,
            usecols=only,
            low_memory=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=dict.fromkeys(plain, PLAIN_GAPS),
            dtype=dict.fromkeys(set(range(width)).difference(plain), object),
        )
        separators = np.count_nonzero(np.frombuffer(data, dtype=np.uint8) == ord(self.separator))
        columns: dict[int, Cells | None] = {}
        zeros = None
        for at, series in frame.items():
            cells = series.to_numpy()[1:]
            if at not in plain:
                codes, distinct = pd.factorize(cells, use_na_sentinel=False)
                columns[at] = texts = Texts(codes, [text.strip() if isinstance(text, str) else "" for text in distinct])
                separators -= texts.counts() @ np.array([text.count(self.separator) for text in texts.distinct])
            elif cells.dtype.kind in "if":
                values = cells.astype(float, copy=False)
                whole = not (values[:100] % 1 > 0).any()
                zeros = _has_leading_zero(data, self.separator) if whole and zeros is None else zeros
                columns[at] = (
                    None if (np.abs(values) >= (1e15 if whole else np.inf)).any() or (whole and zeros) else values
                )
            else:
                columns[at] = None
        return Piece(columns, bool(separators == len(frame) * (width - 1)))

    def _pieces(self, width: int, plain: Collection[int], only: list[int] | None = None) -> list[Piece]:
        cuts = [self.start]
        with self.source.open() as stream:
            while cuts[-1] < self.source.size:
                cuts.append(min(stream.seek(cuts[-1] + PIECE_BYTES) + len(stream.readline()), self.source.size))
        threads, pieces = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)), []
        try:
            for piece in threads.map(lambda span: self._piece(span, width, plain, only), pairwise(cuts)):
                pieces.append(piece)
                self.progress(len(pieces) / (len(cuts) - 1))
        except pd.errors.ParserError as error:
            if "EOF inside string" not in str(error) or len(cuts) == 2:
                raise
            return [self._piece((self.start, self.source.size), width, plain, only)]  # a cut fell inside quotes
        finally:
            threads.shutdown(cancel_futures=True)
        return pieces

    def columns(self, width: int, plain: Collection[int]) -> tuple[list[Cells], bool]:
        """The columns, and whether every row is known to have had all of its separators."""
        pieces = self._pieces(width, plain)
        if again := [at for at in plain if any(piece.columns[at] is None for piece in pieces)]:
            for piece, as_text in zip(pieces, self._pieces(width, (), again), strict=True):
                piece.columns.update(as_text.columns)
        columns = [
            _joined([part for piece in pieces if (part := piece.columns.pop(at)) is not None]) for at in range(width)
        ]
        return columns, all(piece.is_even for piece in pieces)

    def widths(self) -> tuple[Array, Array]:
        """For each row that is not empty, its number of cells, and the position after its last filled one."""
        found: list[tuple[int, int]] = []
        for record in records(self.source, self.separator, self.start):
            if len(found) % 2_000 == 0:
                self.progress(record.offset / self.source.size)
            if any(record.cells):
                found.append((len(record.cells), len(record.cells) if record.cells[-1] else record.extent))
        counts, extents = np.array(found).T
        return counts, extents
