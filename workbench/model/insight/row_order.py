"""The order in which a column sorts rows. Ties keep their order, and gaps come last."""

from __future__ import annotations

import heapq
from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import GAP_WORDS, decimal_evidence, read_numbers
from workbench.runtime.reading.dates import order_evidence, read_dates

BATCH = 10_000  # one call on more texts would hold the interpreter, and so the window


def sorted_positions(keys: Array, *, descending: bool) -> Array:
    """NaN is a gap."""
    keys = keys.astype(float)
    return np.argsort(-keys if descending else keys, kind="stable")


def _batches(count: int) -> list[range]:
    return [range(start, min(start + BATCH, count)) for start in range(0, count, BATCH)]


def alphabetical_ranks(texts: Sequence[str]) -> Array:
    """Each text's place in the alphabet, whatever its letter case."""
    folded = [text.casefold() for text in texts]
    runs = [sorted(batch, key=folded.__getitem__) for batch in _batches(len(texts))]
    ranks = np.empty(len(texts))
    rank = -1
    previous = None
    for position in heapq.merge(*runs, key=folded.__getitem__):
        if folded[position] != previous:
            rank += 1
            previous = folded[position]
        ranks[position] = rank
    return ranks


def column_keys(column: Column, rows: Array | None = None) -> Array:
    """Sort keys for a column, or for some of its rows."""
    values = column.values if rows is None else column.values[rows]
    if not column.is_coded:
        return values
    ranks = np.append(alphabetical_ranks(column.levels), np.nan)  # a gap's code is -1
    return ranks[values]


def _amounts(texts: list[str], decimal: str) -> Array:
    """The texts as numbers, or else as dates. NaN where one is neither."""
    decimal = decimal_evidence(texts)[0] or decimal
    parts = [
        read_numbers(texts[batch.start : batch.stop], decimal) for batch in _batches(len(texts))
    ]
    numbers = np.concatenate([np.empty(0), *parts])
    if np.isfinite(numbers).any():
        return numbers
    day_first = order_evidence(texts).day_first is not False  # unless the texts show otherwise
    return read_dates(texts, day_first)


def typed_cell_keys(cells: Array, decimal: str) -> Array:
    """Sort keys for cells as typed: as in a spreadsheet, numbers or dates by size, then words."""
    codes, distinct = pd.factorize(cells)
    texts = distinct.tolist()
    amounts = _amounts(texts, decimal)
    is_amount = ~np.isnan(amounts)
    blanks = GAP_WORDS if is_amount.any() else {""}  # among words, "None" may be a real answer
    is_blank = np.array([text.strip().lower() in blanks for text in texts], dtype=bool)
    is_word = ~is_amount & ~is_blank
    keys = np.full(len(texts), np.nan)
    keys[is_amount] = np.unique(amounts[is_amount], return_inverse=True)[1]
    keys[is_word] = len(texts) + alphabetical_ranks(distinct[is_word].tolist())
    return keys[codes]
