"""Summing a node's rows, as a whole and bin by bin. `Scratch` describes the cells.

Only occupied bins are scanned and cleared, which keeps the many small nodes of a full tree cheap.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES
from workbench.engine.trees.kernels.cart_workspace import WORD_BITS, Gathered, Scratch, Training
from workbench.engine.trees.kernels.intrinsics import lowest_bit
from workbench.engine.trees.kernels.jit import ONE, TWO, helper, unsigned
from workbench.runtime.answer import Array

SPARSE_NODE = 160  # below this many rows, noting bins as they fill beats looking through them all
PURE = 1  # the width of a node whose rows all have the same target
NUMBERS_WIDTH = 2


class NodeRows(NamedTuple):
    rows: Array
    gathered: Gathered
    width: int


@helper
def gather_classes(
    scratch: Scratch, gathered: Gathered, training: Training, rows: Array, shares: Array
) -> int:
    """Fill `gathered`, the node's total and its class `shares`. Returns the node's width."""
    weights = gathered.weights
    slots = gathered.slots
    n_classes = len(shares)
    for k in range(n_classes):
        shares[k] = 0.0
    for i in range(len(rows)):
        weight = training.weights[rows[i]]
        label = np.uint32(training.y[rows[i]])
        weights[i] = weight
        slots[i] = label
        shares[label] += weight

    width = 0
    total_weight = 0.0
    for k in range(n_classes):
        gathered.slot_of_class[k] = width
        scratch.total[width] = shares[k]
        width += shares[k] > 0
        total_weight += shares[k]
    scratch.total[width] = len(rows)
    for k in range(n_classes):
        shares[k] /= total_weight

    if PURE < width < n_classes:
        for i in range(len(rows)):
            slots[i] = gathered.slot_of_class[slots[i]]
    return width


@helper
def gather_numbers(
    scratch: Scratch, gathered: Gathered, training: Training, rows: Array, mean: Array
) -> int:
    """Fill `gathered`, the node's total and `mean[0]`. Returns the node's width."""
    # Targets are measured from the node's first, so that a large offset costs no precision.
    origin = training.y[rows[0]]
    total_weight = 0.0
    total_y = 0.0
    varies = False
    for i in range(len(rows)):
        weight = training.weights[rows[i]]
        target = training.y[rows[i]]
        weighted_y = weight * (target - origin)
        gathered.weights[i] = weight
        gathered.weighted_y[i] = weighted_y
        total_weight += weight
        total_y += weighted_y
        varies |= target != origin
    scratch.total[0] = total_weight
    scratch.total[1] = total_y
    scratch.total[2] = len(rows)
    mean[0] = origin + total_y / total_weight
    return NUMBERS_WIDTH if varies else PURE


@helper
def list_occupied(scratch: Scratch, width: int, gap: int) -> int:
    """Put the bins that hold rows in `scratch.order`, and return their number."""
    n_occupied = 0
    for code in range(gap + 1):
        scratch.order[unsigned(n_occupied)] = code
        n_rows = scratch.histogram[unsigned(code * (width + 1) + width)]
        n_occupied += n_rows > 0
    return n_occupied


@helper
def _list_seen(scratch: Scratch) -> int:
    """As `list_occupied`, from the bits of `scratch.seen`, which it clears."""
    n_occupied = 0
    for word in range(N_CODES // WORD_BITS):
        bits = scratch.seen[word]
        scratch.seen[word] = 0
        while bits:
            scratch.order[unsigned(n_occupied)] = WORD_BITS * word + lowest_bit(bits)
            bits &= bits - ONE
            n_occupied += 1
    return n_occupied


@helper
def fill_histogram(scratch: Scratch, node: NodeRows, codes: Array, gap: int) -> int:
    """Build one column's histogram and list its occupied bins. Returns their number."""
    histogram = scratch.histogram
    rows = node.rows
    gathered = node.gathered
    stride = unsigned(node.width + 1)
    count_cell = unsigned(node.width)
    is_sparse = len(rows) < SPARSE_NODE
    for i in range(len(rows)):
        code = unsigned(codes[rows[i]])
        cell = code * stride
        if len(gathered.weighted_y):
            histogram[cell] += gathered.weights[i]
            histogram[cell + ONE] += gathered.weighted_y[i]
        else:
            histogram[cell + gathered.slots[i]] += gathered.weights[i]
        histogram[cell + count_cell] += 1.0
        if is_sparse:
            scratch.seen[code // unsigned(WORD_BITS)] |= ONE << (code % unsigned(WORD_BITS))
    if is_sparse:
        return _list_seen(scratch)
    return list_occupied(scratch, node.width, gap)


@helper
def clear_histogram(scratch: Scratch, width: int, n_occupied: int) -> None:
    histogram = scratch.histogram
    for i in range(n_occupied):
        cell = scratch.order[i] * unsigned(width + 1)
        # Every bin has these three cells, and a loop over so few would become a call to memset.
        histogram[cell] = 0.0
        histogram[cell + ONE] = 0.0
        histogram[cell + TWO] = 0.0
        for k in range(3, width + 1):
            histogram[cell + unsigned(k)] = 0.0
