"""Columns as bytes, which is all that the growers see of them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.jit import helper, kernel, unsigned
from workbench.runtime.answer import Array

N_CODES = 256  # the values of a byte
ROWS_IN_CACHE = 128


class Bins(NamedTuple):
    by_column: Array  # each cell's code as uint8, columns × rows
    by_row: Array  # the same, rows × columns
    sizes: Array  # bins per column; a gap has the code after them
    is_category: Array
    has_gaps: Array
    low: Array  # columns × N_CODES: no value in a bin is below this
    high: Array  # nor above this; halfway from one bin's high to another's low is a raw threshold


class Span(NamedTuple):
    start: int
    end: int


def bin_offsets(bins: Bins) -> Array:
    """Where each column starts if all bins, gaps included, lie in one row; and where they end."""
    return np.append(0, np.cumsum(bins.sizes + 1))


@helper
def _count_edges_below(edges: Array, n_bins: int, values: Array, counts: Array) -> None:
    """A binary search without branches. Each step takes all values, so none waits for the last."""
    for i in range(len(values)):
        counts[i] = 0
    step = N_CODES // 2
    while step:
        if step < n_bins:
            for i in range(len(values)):
                is_below = edges[counts[i] + unsigned(step - 1)] < values[i]
                counts[i] += unsigned(step) * unsigned(is_below)
        step //= 2


@kernel
def assign_codes(X: Array, edges: Array, bins: Bins, rows: Span, columns: Array) -> Array:
    """Fill in the codes of those rows and columns. `edges` is columns × N_CODES, padded with inf.

    Returns, for each column of X, whether a value there was not the top of its bin.
    """
    is_inexact = np.zeros(X.shape[1], np.bool_)
    room = np.empty(ROWS_IN_CACHE)
    counts = np.empty(ROWS_IN_CACHE, np.uint64)
    for start in range(rows.start, rows.end, ROWS_IN_CACHE):
        values = room[: min(ROWS_IN_CACHE, rows.end - start)]
        for column in columns:
            for i in range(len(values)):
                values[i] = X[unsigned(start + i), column]
            gap = bins.sizes[column]
            _count_edges_below(edges[column], gap, values, counts)
            differs = False
            has_gaps = False
            for i in range(len(values)):
                is_gap = np.isnan(values[i])
                code = np.uint8(gap) if is_gap else np.uint8(counts[i])
                bins.by_row[unsigned(start + i), column] = code
                bins.by_column[column, unsigned(start + i)] = code
                is_top = (code < gap) & (values[i] == bins.high[column, code])
                differs |= not (is_top | is_gap)
                has_gaps |= is_gap
            is_inexact[column] |= differs
            if has_gaps:
                bins.has_gaps[column] = True
    return is_inexact
