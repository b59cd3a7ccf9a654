"""A classification tree of one split, which is what AdaBoost grows by the hundred.

It needs no partition of the rows, and its columns can be weighed on all cores.
"""

from __future__ import annotations

import numpy as np

from workbench.engine.trees.kernels.bins import Bins
from workbench.engine.trees.kernels.cart_histogram import list_occupied
from workbench.engine.trees.kernels.cart_search import Filled, Split, no_split, try_column
from workbench.engine.trees.kernels.cart_workspace import Limits, Scratch, new_scratch
from workbench.engine.trees.kernels.jit import helper, kernel, lean_kernel
from workbench.engine.trees.kernels.splitting import pack_mask
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, MASK_BYTES

COLUMNS_AT_ONCE = 4  # they share one read of the row


@lean_kernel
def weigh_bins(by_column: Array, y: Array, weights: Array, histograms: Array) -> None:
    """Add each row's weight to `histograms[column, class, code]`."""
    n_grouped = len(by_column) - len(by_column) % COLUMNS_AT_ONCE
    for first in range(0, n_grouped, COLUMNS_AT_ONCE):
        codes = by_column[first : first + COLUMNS_AT_ONCE]
        group = histograms[first : first + COLUMNS_AT_ONCE]
        for row in range(len(y)):
            weight = weights[row]
            label = np.uint32(y[row])
            for column in range(COLUMNS_AT_ONCE):
                group[column, label, codes[column, row]] += weight
    for column in range(n_grouped, len(by_column)):
        for row in range(len(y)):
            histograms[column, np.uint32(y[row]), by_column[column, row]] += weights[row]


@helper
def _load_histogram(scratch: Scratch, histogram: Array, gap: int) -> None:
    """Copy in one column's weights. Rows were not counted, so an occupied bin counts as one."""
    width = len(histogram)
    for k in range(width + 1):
        scratch.total[k] = 0.0
    for code in range(gap + 1):
        cell = code * (width + 1)
        is_occupied = False
        for k in range(width):
            weight = histogram[k, code]
            scratch.histogram[cell + k] = weight
            scratch.total[k] += weight
            is_occupied |= weight > 0
        scratch.histogram[cell + width] = is_occupied
        scratch.total[width] += is_occupied


@kernel
def split_stump(
    bins: Bins, histograms: Array, limits: Limits, seed: int
) -> tuple[Split, Array, Array]:
    """From `weigh_bins`: the best split, which of its column's codes go right, and its masks."""
    width = histograms.shape[1]
    scratch = new_scratch(width, seed)
    best = no_split()
    for column in range(len(histograms)):
        gap = bins.sizes[column]
        _load_histogram(scratch, histograms[column], gap)
        n_occupied = list_occupied(scratch, width, gap)
        if n_occupied > 1:
            filled = Filled(column=column, width=width, n_occupied=n_occupied)
            best = try_column(scratch, bins, limits, filled, best)

    n_masks = 1 if best.flags >= BY_CATEGORY else 0
    masks = np.zeros((n_masks, MASK_BYTES), np.uint8)
    if n_masks:
        pack_mask(scratch.goes_right, bins.sizes[best.column], masks[0])
    return best, scratch.goes_right, masks
