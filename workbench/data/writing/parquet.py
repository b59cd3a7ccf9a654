"""Columns as a Parquet file. Texts get a type wherever that loses nothing."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from workbench.data.number_cells import GAPS, NO_TEXT, TEXT, NumberCells, as_number_cells
from workbench.runtime.answer import Array

CODE = r"^(?:0\d+|-?\d{16,}|\d{2,}E\d+)$"  # as a number it would lose digits, or gain some
TRUTHS = pa.array(["True", "False", "TRUE", "FALSE"], TEXT)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def write_parquet(
    stream: BinaryIO,
    names: Sequence[str],
    columns: Sequence[Array | NumberCells | pa.ChunkedArray],
    *,
    decimal: str,
    categories: Collection[str],
) -> None:
    typed = [
        _typed(cells, decimal, is_category=name in categories)
        for name, cells in zip(names, columns, strict=True)
    ]
    table = pa.table(typed, names=_all_different(names))
    pq.write_table(table, stream, write_page_checksum=True)


def _all_different(names: Sequence[str]) -> list[str]:
    """Most programs cannot read a file in which a name is repeated."""
    given: dict[str, None] = {}
    for name in names:
        free = name
        copy = 0
        while free in given:
            copy += 1
            free = f"{name}.{copy}"
        given[free] = None
    return list(given)


def _typed(
    cells: Array | NumberCells | pa.ChunkedArray, decimal: str, *, is_category: bool
) -> pa.Array | pa.ChunkedArray:
    if isinstance(cells, pa.ChunkedArray):
        return cells
    if isinstance(cells, NumberCells):
        return _from_numbers(cells, is_category=is_category)
    if cells.dtype.kind not in "OU":
        return pa.array(cells, from_pandas=True)  # which makes a null of NaN
    texts = pa.array(cells, TEXT, from_pandas=True).fill_null("")
    numbers = as_number_cells(texts, decimal)
    if numbers is not None:
        return _from_numbers(numbers, is_category=is_category)
    return _from_words(_with_nulls(texts), is_category=is_category)


def _with_nulls(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(texts, ""), NO_TEXT, texts)


def _from_numbers(cells: NumberCells, *, is_category: bool) -> pa.Array:
    """Among categories, NA is a label and 1.10 is not 1.1."""
    texts = _with_nulls(cells.texts)
    filled = texts if is_category else pc.if_else(pc.is_in(texts, GAPS), NO_TEXT, texts)
    has_fractions = (np.abs(cells.values) % 1 > 0).any()
    if not has_fractions:
        with suppress(pa.ArrowInvalid):
            whole = filled.cast(pa.int64())
            if whole.cast(TEXT).equals(filled):
                return whole
    has_codes = not has_fractions and pc.match_substring_regex(texts, CODE).true_count
    if is_category or has_codes:
        return _as_strings(texts)
    return pa.array(cells.values, from_pandas=True)


def _from_words(texts: pa.Array, *, is_category: bool) -> pa.Array:
    filled = texts.drop_null()
    if not len(filled):
        return _as_strings(texts)
    if not pc.is_in(filled, TRUTHS).false_count:
        return texts.cast(pa.bool_())
    if not is_category and ISO_DATE.match(filled[0].as_py()):
        has_clock = pc.max(pc.binary_length(filled)).as_py() > len("2024-03-05")
        with suppress(pa.ArrowInvalid):
            return texts.cast(pa.timestamp("us") if has_clock else pa.date32())
    return _as_strings(texts)


def _as_strings(texts: pa.Array) -> pa.Array:
    """Of the type that most programs expect, unless there is too much text for it."""
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.string())
    return texts
