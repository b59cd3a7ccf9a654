"""A classification tree of one split, which is what AdaBoost grows by the hundred.

It needs no partition of the rows, and its columns can be weighed on all cores.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import Bins
from workbench.engine.trees.kernels.cart_histogram import list_occupied
from workbench.engine.trees.kernels.cart_search import Split, no_split, try_column
from workbench.engine.trees.kernels.cart_workspace import (
    Filled,
    Limits,
    Scratch,
    cells_per_bin,
    new_scratch,
)
from workbench.engine.trees.kernels.jit import helper, kernel, lean_kernel, unsigned
from workbench.engine.trees.kernels.splitting import pack_mask
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, MASK_BYTES

COLUMNS_AT_ONCE = 4  # they share one read of the row


class WeightedRows(NamedTuple):
    rows: Array
    y: Array  # of all rows, as are the weights
    weights: Array
    factor: float


class BinWeights(NamedTuple):
    histogram: Array  # classes × the bins of all columns
    offsets: Array  # where each column's bins start


@lean_kernel
def weigh_bins(by_column: Array, added: WeightedRows, sums: BinWeights) -> None:
    """Add each row's weight, times the factor, to its class's cell in its bin of every column."""
    rows, y, weights, factor = added
    histogram, offsets = sums
    n_grouped = len(by_column) - len(by_column) % COLUMNS_AT_ONCE
    for first in range(0, n_grouped, COLUMNS_AT_ONCE):
        codes = by_column[first : first + COLUMNS_AT_ONCE]
        # As a tuple, they are not read again after each write to the histogram.
        starts = (offsets[first], offsets[first + 1], offsets[first + 2], offsets[first + 3])
        for i in range(len(rows)):
            row = rows[i]
            weight = weights[row] * factor
            cells = histogram[np.uint32(y[row])]
            for column in range(COLUMNS_AT_ONCE):
                cells[unsigned(starts[column] + codes[column, row])] += weight
    for column in range(n_grouped, len(by_column)):
        for i in range(len(rows)):
            row = rows[i]
            cell = unsigned(offsets[column] + by_column[column, row])
            histogram[np.uint32(y[row]), cell] += weights[row] * factor


@helper
def _load_histogram(scratch: Scratch, histogram: Array, gap: int) -> None:
    """Copy in one column's weights. Rows were not counted, so an occupied bin counts as one."""
    width = len(histogram)
    for k in range(width + 1):
        scratch.total[k] = 0.0
    for code in range(gap + 1):
        cell = code * cells_per_bin(width)
        is_occupied = False
        for k in range(width):
            weight = histogram[k, code]
            scratch.histograms[0, cell + k] = weight
            scratch.total[k] += weight
            is_occupied |= weight > 0
        scratch.histograms[0, cell + width] = is_occupied
        scratch.total[width] += is_occupied


@kernel
def split_stump(
    bins: Bins, sums: BinWeights, limits: Limits, seed: int
) -> tuple[Split, Array, Array]:
    """From `weigh_bins`: the best split, which of its column's codes go right, and its masks."""
    width = len(sums.histogram)
    scratch = new_scratch(width, seed)
    histogram = scratch.histograms[0]
    best = no_split()
    for column in range(len(bins.sizes)):
        gap = bins.sizes[column]
        _load_histogram(scratch, sums.histogram[:, sums.offsets[column] :], gap)
        n_occupied = list_occupied(scratch, histogram, width, gap)
        if n_occupied > 1:
            filled = Filled(column=column, histogram=histogram, width=width, n_occupied=n_occupied)
            best = try_column(scratch, bins, limits, filled, best)

    n_masks = 1 if best.flags >= BY_CATEGORY else 0
    masks = np.zeros((n_masks, MASK_BYTES), np.uint8)
    if n_masks:
        pack_mask(scratch.goes_right, bins.sizes[best.column], masks[0])
    return best, scratch.goes_right, masks
