"""Columns as the bytes that the csv module would write, made by whole columns."""

from __future__ import annotations

import codecs
import re
from collections.abc import Sequence
from functools import partial
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.number_cells import TEXT, NumberCells, float_texts, text_bytes
from workbench.data.threads import map_ahead
from workbench.data.writing.defusing import defused
from workbench.runtime.answer import Array

BLOCK_CELLS = 2**18
FEWEST_BLOCK_ROWS = 500
LINE_END = "\r\n"


def write_csv(
    stream: BinaryIO,
    names: Sequence[str],
    columns: Sequence[Array | NumberCells],
    separator: str,
) -> None:
    header = separator.join(_fields(names, separator)) or '""'
    prepared = [_prepared(cells, separator) for cells in columns]
    words = [cells.dictionary for cells in prepared if isinstance(cells, pa.DictionaryArray)]
    if not header.isascii() or not all(text_bytes(texts).isascii() for texts in words):
        stream.write(codecs.BOM_UTF8)  # or Excel reads UTF-8 as a local code page
    stream.write(f"{header}{LINE_END}".encode())
    step = max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // len(columns))
    blocks = (slice(start, start + step) for start in range(0, len(columns[0]), step))
    for lines in map_ahead(partial(_lines, prepared, separator=separator), blocks):
        stream.write(lines)


def _lines(prepared: Sequence[pa.Array | Array], rows: slice, *, separator: str) -> bytes:
    lines = _joined([_as_texts(cells[rows]) for cells in prepared], separator)
    if len(prepared) == 1:  # an empty line would be no row
        lines = pc.replace_substring_regex(lines, "^$", '""')
    return text_bytes(_joined([lines, pa.scalar("", TEXT)], LINE_END))


def _joined(parts: Sequence[pa.Array | pa.Scalar], separator: str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, pa.scalar(separator, TEXT))


def _fields(texts: Sequence[str], separator: str) -> list[str]:
    needs_quotes = re.compile(f'["\r\n{separator}]').search
    return [
        '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text
        for text in map(defused, texts)
    ]


def _prepared(cells: Array | NumberCells, separator: str) -> pa.Array | Array:
    """Texts are made safe here, each different one once. Numbers wait for their block."""
    if isinstance(cells, NumberCells):
        if cells.decimal != separator:
            return cells.texts
        quote = pa.scalar('"', TEXT)
        quoted = _joined([quote, cells.texts, quote], "")
        return pc.if_else(pc.match_substring(cells.texts, separator), quoted, cells.texts)
    if cells.dtype.kind in "fiu":
        return cells
    codes, distinct = pd.factorize(cells)
    fields = [*_fields(list(map(str, distinct.tolist())), separator), ""]
    codes[codes < 0] = len(distinct)  # the gaps
    return pa.DictionaryArray.from_arrays(codes, pa.array(fields, TEXT))


def _as_texts(cells: pa.Array | Array) -> pa.Array:
    if isinstance(cells, pa.DictionaryArray):
        return cells.dictionary_decode()
    if not isinstance(cells, np.ndarray):
        return cells
    if cells.dtype.kind == "f":
        return float_texts(cells.astype(float))
    return pa.array(cells).cast(TEXT)
