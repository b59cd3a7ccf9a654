"""Summing a node's rows, as a whole and bin by bin. `Scratch` describes the cells.

Only occupied bins are scanned and cleared, which keeps the many small nodes of a full tree cheap.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES, Bins
from workbench.engine.trees.kernels.cart_workspace import (
    COLUMNS_IN_BATCH,
    FEWEST_CELLS,
    PAIR,
    WORD_BITS,
    BinnedRows,
    Filled,
    Gathered,
    Limits,
    Scratch,
    cells_per_bin,
)
from workbench.engine.trees.kernels.intrinsics import add_and_count, lowest_bit
from workbench.engine.trees.kernels.jit import ONE, TWO, ZERO, helper, unsigned
from workbench.runtime.answer import Array

BINS_PER_ROW = 3  # from here on, noting the rows' bins beats looking through all bins
PURE = 1  # the width of a node whose rows all have the same target


class NodeRows(NamedTuple):
    rows: Array
    gathered: Gathered
    width: int
    n_constant: int  # the columns at the front of their order that are known not to vary here


@helper
def gather_two_classes(
    scratch: Scratch, gathered: Gathered, training: BinnedRows, rows: Array, shares: Array
) -> int:
    """As `gather_classes`."""
    of_first = 0.0
    of_second = 0.0
    for i in range(len(rows)):
        weight = training.weights[rows[i]]
        second = weight * training.y[rows[i]]
        gathered.first[i] = weight - second
        gathered.second[i] = second
        of_first += weight - second
        of_second += second
    scratch.total[0] = of_first
    scratch.total[1] = of_second
    scratch.total[2] = len(rows)
    shares[0] = of_first / (of_first + of_second)
    shares[1] = of_second / (of_first + of_second)
    return PAIR if of_first > 0 and of_second > 0 else PURE


@helper
def gather_classes(
    scratch: Scratch, gathered: Gathered, training: BinnedRows, rows: Array, shares: Array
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

    if width == PAIR:
        for i in range(len(rows)):
            gathered.second[i] = weights[i] * gathered.slot_of_class[slots[i]]
            gathered.first[i] = weights[i] - gathered.second[i]
    elif PURE < width < n_classes:
        for i in range(len(rows)):
            slots[i] = gathered.slot_of_class[slots[i]]
    return width


@helper
def gather_numbers(
    scratch: Scratch, gathered: Gathered, training: BinnedRows, rows: Array, mean: Array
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
        gathered.first[i] = weight
        gathered.second[i] = weighted_y
        total_weight += weight
        total_y += weighted_y
        varies |= target != origin
    scratch.total[0] = total_weight
    scratch.total[1] = total_y
    scratch.total[2] = len(rows)
    mean[0] = origin + total_y / total_weight
    return PAIR if varies else PURE


@helper
def list_occupied(scratch: Scratch, histogram: Array, width: int, gap: int) -> int:
    """Put the bins that hold rows in `scratch.order`, and return their number."""
    n_occupied = 0
    for code in range(gap + 1):
        scratch.order[unsigned(n_occupied)] = code
        n_rows = histogram[unsigned(code * cells_per_bin(width) + width)]
        n_occupied += n_rows > 0
    return n_occupied


@helper
def _list_bins_of_rows(scratch: Scratch, rows: Array, codes: Array) -> int:
    for i in range(len(rows)):
        code = unsigned(codes[rows[i]])
        scratch.seen[code // unsigned(WORD_BITS)] |= ONE << (code % unsigned(WORD_BITS))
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
def columns_of(batch: Array) -> tuple[int, int, int, int]:
    """Padded with the last. Unlike an array, a tuple is not read again after each write."""
    last = len(batch) - 1
    return batch[0], batch[min(1, last)], batch[min(2, last)], batch[last]


@helper
def fill_for_pair(histograms: Array, node: NodeRows, by_row: Array, batch: Array) -> None:
    columns = columns_of(batch)
    for i in range(len(node.rows)):
        codes = by_row[node.rows[i]]
        first = node.gathered.first[i]
        second = node.gathered.second[i]
        for place in range(COLUMNS_IN_BATCH):
            if place < len(batch):
                cell = unsigned(codes[columns[place]]) * unsigned(FEWEST_CELLS)
                add_and_count(histograms[place], cell, first, second)


@helper
def _fill_for_many(
    histograms: Array, node: NodeRows, by_row: Array, batch: Array, counts_rows: bool
) -> None:
    """Unless it `counts_rows`, a bin that has any is noted as having one, which is quicker."""
    columns = columns_of(batch)
    stride = unsigned(cells_per_bin(node.width))
    for i in range(len(node.rows)):
        codes = by_row[node.rows[i]]
        weight = node.gathered.weights[i]
        slot = node.gathered.slots[i]
        for place in range(COLUMNS_IN_BATCH):
            if place < len(batch):
                cell = unsigned(codes[columns[place]]) * stride
                histograms[place, cell + slot] += weight
                last_cell = cell + unsigned(node.width)
                earlier = histograms[place, last_cell] if counts_rows else 0.0
                histograms[place, last_cell] = earlier + 1.0


@helper
def fill_histograms(
    histograms: Array, node: NodeRows, bins: Bins, batch: Array, limits: Limits
) -> None:
    """One for each column of the batch.

    Neighbouring rows often share a bin, and must then wait for each other. Other columns need not.
    """
    if node.width == PAIR:
        fill_for_pair(histograms, node, bins.by_row, batch)
    elif limits.min_leaf > 1:
        _fill_for_many(histograms, node, bins.by_row, batch, counts_rows=True)
    else:
        _fill_for_many(histograms, node, bins.by_row, batch, counts_rows=False)


@helper
def list_bins(scratch: Scratch, node: NodeRows, bins: Bins, column: int, place: int) -> Filled:
    """Of the column that has that place in the batch."""
    histogram = scratch.histograms[place]
    gap = bins.sizes[column]
    if gap > BINS_PER_ROW * len(node.rows):
        n_occupied = _list_bins_of_rows(scratch, node.rows, bins.by_column[column])
    else:
        n_occupied = list_occupied(scratch, histogram, node.width, gap)
    return Filled(column=column, histogram=histogram, width=node.width, n_occupied=n_occupied)


@helper
def clear_histogram(scratch: Scratch, filled: Filled) -> None:
    histogram = filled.histogram
    stride = cells_per_bin(filled.width)
    for i in range(filled.n_occupied):
        cell = scratch.order[i] * unsigned(stride)
        # Every bin has these cells, and a loop over so few would become a call to memset.
        for k in (ZERO, ONE, TWO, unsigned(3)):
            histogram[cell + k] = 0.0
        for further in range(FEWEST_CELLS, stride):
            histogram[cell + unsigned(further)] = 0.0
