"""Columns as bytes, which is all that the growers see of them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.jit import ZERO, helper, lean_kernel, unsigned
from workbench.runtime.answer import Array

N_CODES = 256  # the values of a byte
ROWS_IN_CACHE = 128


class Bins(NamedTuple):
    by_column: Array  # each cell's code as uint8, columns × rows
    by_row: Array  # the same, rows × columns
    sizes: Array  # bins per column; a gap has the code after them
    is_category: Array
    low: Array  # columns × N_CODES: no value in a bin is below this
    high: Array  # nor above this; halfway from one bin's high to another's low is a raw threshold


def bin_offsets(bins: Bins) -> Array:
    """Where each column starts if all bins, gaps included, lie in one row; and where they end."""
    return np.append(0, np.cumsum(bins.sizes + 1))


@helper
def _edges_below(edges: Array, value: float) -> int:
    """A binary search without branches, among N_CODES edges."""
    count = ZERO
    for step in (128, 64, 32, 16, 8, 4, 2, 1):
        is_below = edges[count + unsigned(step - 1)] < value
        count += unsigned(step) * unsigned(is_below)
    return count


@lean_kernel
def assign_codes(X: Array, edges: Array, bins: Bins, start: int, end: int) -> None:
    """Fill in the codes of rows `start` to `end`. `edges` is columns × N_CODES, padded with inf."""
    for block_start in range(start, end, ROWS_IN_CACHE):
        block_end = min(block_start + ROWS_IN_CACHE, end)
        for column in range(X.shape[1]):
            column_edges = edges[column]
            gap = np.uint8(bins.sizes[column])
            for row in range(unsigned(block_start), unsigned(block_end)):
                value = X[row, column]
                position = np.uint8(_edges_below(column_edges, value))
                code = gap if np.isnan(value) else position
                bins.by_row[row, column] = code
                bins.by_column[column, row] = code
