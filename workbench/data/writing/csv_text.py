"""Columns as the bytes that the csv module would write, made by whole columns."""

from __future__ import annotations

import codecs
import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.number_cells import TEXT, NumberCells, float_texts, text_bytes
from workbench.data.writing.defusing import defused
from workbench.runtime.answer import Array

BLOCK_CELLS = 2**20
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
    step = max(1, BLOCK_CELLS // len(columns))
    for start in range(0, len(columns[0]), step):
        block = [_as_texts(cells[start : start + step]) for cells in prepared]
        lines = _joined(block, separator)
        if len(block) == 1:  # an empty line would be no row
            lines = pc.replace_substring_regex(lines, "^$", '""')
        stream.write(text_bytes(_joined([lines, pa.scalar("", TEXT)], LINE_END)))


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
    return pa.DictionaryArray.from_arrays(
        codes % len(fields), pa.array(fields, TEXT)
    )  # a gap is -1


def _as_texts(cells: pa.Array | Array) -> pa.Array:
    if isinstance(cells, pa.DictionaryArray):
        return cells.dictionary_decode()
    if not isinstance(cells, np.ndarray):
        return cells
    if cells.dtype.kind == "f":
        return float_texts(cells.astype(float))
    return pa.array(cells).cast(TEXT)
