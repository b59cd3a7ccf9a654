"""Arrow's reader over the body of a file to be scored, whose every cell must be kept as typed.

It makes no Python object of a number. A file that it might cut otherwise than pandas does is left
to pandas.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from workbench.data.number_cells import TEXT, NumberCells, as_number_cells
from workbench.data.reading.parsing import Parsed, Parser
from workbench.data.reading.source import stretches
from workbench.data.threads import map_ahead
from workbench.runtime.reading.raw_table import Cells, Texts

PIECE_BYTES = 2**22
ROWS_FOR_THREADS = 20_000  # a shorter column is done before it is handed over
CUTTING_SHARE = 0.5  # of the time


def parse_verbatim(parser: Parser, width: int, decimal: str) -> Parsed | None:
    """None unless the file is standard CSV with at most `width` cells in every row."""
    if width == 1:  # a line of spaces would count as a row
        return None
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    is_even = True
    cut_piece = partial(_cut_piece, separator=parser.separator, width=width)
    for table, was_padded in map_ahead(cut_piece, _pieces(parser)):
        if table is None:
            return None
        is_even &= not was_padded
        for column_chunks, column in zip(chunks, table.columns, strict=True):
            column_chunks += column.chunks

    columns: list[Cells] = []
    numbers: dict[int, NumberCells] = {}
    is_tall = sum(map(len, chunks[0])) >= ROWS_FOR_THREADS
    each = map_ahead if is_tall else map
    for position, cells in enumerate(each(partial(_column, decimal=decimal), chunks)):
        parser.progress(CUTTING_SHARE + (1 - CUTTING_SHARE) * position / width)
        if isinstance(cells, NumberCells):
            numbers[position] = cells
            columns.append(cells.values)
        else:
            columns.append(cells)
    return Parsed(columns, is_even=is_even, numbers=numbers)


def _column(chunks: list[pa.Array], decimal: str) -> NumberCells | Texts:
    """Empties `chunks`, so that the table is not held twice."""
    texts = pa.concat_arrays(chunks)
    chunks.clear()
    return as_number_cells(texts, decimal) or distinct_cells(texts)


def distinct_cells(texts: pa.Array) -> Texts:
    """Without the spaces around them. `texts` has no nulls."""
    encoded = texts.dictionary_encode()
    codes = encoded.indices.to_numpy()
    typed = encoded.dictionary.to_pylist()
    stripped = [text.strip() for text in typed]
    if stripped == typed:
        return Texts(codes, typed)
    merged_codes, distinct = pd.factorize(np.array(stripped, dtype=object))
    return Texts(merged_codes[codes], distinct.tolist())


def _pieces(parser: Parser) -> Iterator[bytes]:
    """Whole rows, unless a quote stands inside a cell that is not quoted."""
    with parser.source.open() as stream:
        stream.seek(parser.start)
        for stretch in stretches(stream, PIECE_BYTES):
            lines = [stretch]
            n_quotes = stretch.count(b'"') if b'"' in stretch else 0
            while n_quotes % 2 and (line := stream.readline()):
                lines.append(line)
                n_quotes += line.count(b'"')
            yield b"".join(lines)
            parser.progress(CUTTING_SHARE * stream.tell() / parser.source.size)


def _cut_piece(piece: bytes, separator: str, width: int) -> tuple[pa.Table | None, bool]:
    """Its cells, and whether any row had to be padded, as a note under the table has."""
    table = _cut(piece, separator, width)
    if table is not None:
        return table, False
    padded = _with_full_rows(piece, separator.encode(), width)
    return (None if padded is None else _cut(padded, separator, width)), True


def _with_full_rows(piece: bytes, separator: bytes, width: int) -> bytes | None:
    """None unless every quote belongs to a cell of one line, so that lines are rows."""
    mark = re.escape(separator)
    quoted_cell = rb'(?m)(^|%s)(?:"[^"\r\n]*")+(?=%s|\r?$)' % (mark, mark)
    bare = re.sub(quoted_cell, rb"\1x", piece) if b'"' in piece else piece
    if b'"' in bare:
        return None
    blanks = b" \t".replace(separator, b"")
    return b"\n".join(
        line + separator * (width - 1 - bare_line.count(separator))
        for line, bare_line in zip(piece.splitlines(), bare.splitlines(), strict=True)
        if line.strip(blanks)  # as pandas skips a line of spaces
    )


def _cut(piece: bytes, separator: str, width: int) -> pa.Table | None:
    mark = re.escape(separator.encode())
    if b'"' in piece and b' "' in piece and re.search(rb'(?m)(?:^|%s) +"' % mark, piece):
        return None  # only pandas takes that for an opening quote
    # A quote that is left open swallows this row.
    last_row = f"\n{separator.join('0' * width)}\n"
    names = [str(position) for position in range(width)]
    content = piece + last_row.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(content), column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), null_values=[]),
        )
    except (pa.ArrowInvalid, OverflowError):
        return None
    if table.column(width - 1)[-1].as_py() != "0":
        return None
    return table.slice(0, len(table) - 1)
