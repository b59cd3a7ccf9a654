"""Sending rows down the crowns of trees, by putting every split to a whole block of them.

A tree's *crown* is its topmost splits, which in a small tree are all. Sweeping it takes ten times
the comparisons of following each row. But they are made on bytes that lie side by side, so one
vector instruction makes 16 to 64 of them.

A cell becomes a byte by a *scale*: some of the thresholds on its column, in order. Its *rank* is
the number of those that it is above, so the byte decides each of them just as the cell would.
A set of categories is a scale of its own, on which those that go right have rank 1.

A row's place is a byte too, its *label*. It starts at 0, and becomes n when the row goes right at
the crown's nth split. Going left keeps it, so each way out of the crown has a label of its own.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.jit import ONE, allocating_helper, helper, kernel, unsigned
from workbench.engine.trees.kernels.tree import LEFT, RIGHT
from workbench.engine.trees.kernels.walking import CACHE_LINE, TreeArrays, goes_right
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY

SWEPT_ROWS = 512  # in a block
MOST_SPLITS = 255  # in a crown, since each needs a label
GAP_RANK = 255
MOST_EDGES = GAP_RANK - 1  # on a scale
MOST_STRIDES = 15  # along a scale: about as many vectorised passes as one halving costs


class Scales(NamedTuple):
    column: Array
    by_category: Array
    edges: Array  # for each scale: its thresholds, rising, and padded with inf to a power of 2
    n_edges: Array
    masks: Array


class Turns(NamedTuple):
    """For each swept split: a row goes right if rank + `shift`, as a byte, is above `limit`."""

    scale: Array
    shift: Array  # 1 if gaps go left, which wraps GAP_RANK around to 0
    limit: Array
    label: Array  # of the rows that come to the split


class Sweep(NamedTuple):
    scales: Scales
    turns: Turns
    bounds: Array  # each tree's first turn, and then the number of turns
    places: Array  # trees × labels: the split or ~leaf that the crown leads to


class Crowns(NamedTuple):
    splits: Array  # trees × the most splits: those to sweep, and then -1
    labels: Array  # the same: of the rows that come to each
    places: Array  # as in Sweep


class Workspace(NamedTuple):
    """For one block of rows."""

    cells: Array  # of one column
    ranks: Array  # scales × rows
    labels: Array  # in one tree
    by_label: Array  # that tree's values for one output


@kernel
def choose_crowns(children: Array, roots: Array, crowns: Crowns) -> None:
    """Fill in `crowns`, a level at a time for as long as there is room."""
    room = crowns.splits.shape[1]
    queue = np.zeros(2 * room + 1, np.uint8)  # of labels, starting with the root's
    for tree in range(len(roots)):
        places = crowns.places[tree]
        places[0] = roots[tree]
        size = 0
        n_seen = 0
        while size < room and n_seen <= 2 * size:
            label = queue[n_seen]
            n_seen += 1
            split = places[label]
            if split >= 0:
                crowns.splits[tree, size] = split
                crowns.labels[tree, size] = label
                size += 1
                places[label] = children[split, LEFT]
                places[size] = children[split, RIGHT]
                queue[2 * size - 1] = label
                queue[2 * size] = size


@helper
def _rank_numbers(cells: Array, edges: Array, n_edges: int, ranks: Array) -> None:
    """All the cells pass along the edges in long strides, and then halve their last stride."""
    n_rows = unsigned(len(cells))
    n_halvings = 0
    while n_edges >> n_halvings > MOST_STRIDES:
        n_halvings += 1
    stride = 1 << n_halvings
    for row in range(n_rows):
        ranks[row] = 0
    for position in range(stride - 1, n_edges, stride):
        edge = edges[position]
        for row in range(n_rows):
            ranks[row] += np.uint8(stride) * np.uint8(cells[row] > edge)
    # A product with a step that is not known to be a power of 2 would compile to a branch.
    for halving in range(n_halvings - 1, -1, -1):
        step = unsigned(1 << halving)
        middles = edges[step - ONE :]
        for row in range(n_rows):
            ranks[row] += step * unsigned(cells[row] > middles[ranks[row]])


@helper
def _rank_block(block: Array, scales: Scales, cells: Array, by_scale: Array) -> None:
    n_rows = unsigned(len(block))
    for scale in range(len(scales.column)):
        column = scales.column[scale]
        edges = scales.edges[scale]
        ranks = by_scale[scale]
        if scale == 0 or column != scales.column[scale - 1]:
            for row in range(n_rows):
                cells[row] = block[row, unsigned(column)]
        if scales.by_category[scale]:
            mask_row = edges[0]
            for row in range(n_rows):
                ranks[row] = goes_right(cells[row], mask_row, BY_CATEGORY, scales.masks)
        else:
            _rank_numbers(cells[: len(block)], edges, scales.n_edges[scale], ranks)
        for row in range(n_rows):
            ranks[row] = GAP_RANK if np.isnan(cells[row]) else ranks[row]


@helper
def _sweep_crown(ranks: Array, sweep: Sweep, tree: int, labels: Array) -> None:
    """Parents come before children, so one pass for each split moves all the rows that wait."""
    turns = sweep.turns
    first = unsigned(sweep.bounds[tree])
    for row in range(SWEPT_ROWS):
        labels[row] = 0
    for split in range(first, unsigned(sweep.bounds[tree + 1])):
        scale = turns.scale[split]
        shift = turns.shift[split]
        limit = turns.limit[split]
        here = turns.label[split]
        right = np.uint8(split - first + ONE)
        for row in range(SWEPT_ROWS):
            rank = np.uint8(ranks[scale, row] + shift)
            label = labels[row]
            turns_right = (label == here) & (rank > limit)
            labels[row] = right if turns_right else label


@helper
def _add_leaves(values: Array, places: Array, work: Workspace, n_rows: int, totals: Array) -> None:
    """`totals` is outputs × rows, from the tree's first output on."""
    for k in range(values.shape[1]):
        for label in range(len(places)):
            work.by_label[label] = values[~places[label], k]
        total = totals[k]
        for row in range(unsigned(n_rows)):
            total[row] += work.by_label[work.labels[row]]


@helper
def _transpose(source: Array, n_rows: int, n_columns: int, target: Array) -> None:
    for row in range(unsigned(n_rows)):
        for column in range(unsigned(n_columns)):
            target[column, row] = source[row, column]


@allocating_helper
def _aligned_bytes(count: int) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + CACHE_LINE, np.uint8)
    start = CACHE_LINE - np.int64(spare.ctypes.data) % CACHE_LINE
    return spare[start : start + count]


@allocating_helper
def _new_workspace(n_scales: int) -> Workspace:
    return Workspace(
        cells=_aligned_bytes(8 * SWEPT_ROWS).view(np.float64),
        ranks=_aligned_bytes(n_scales * SWEPT_ROWS).reshape(n_scales, SWEPT_ROWS),
        labels=_aligned_bytes(SWEPT_ROWS),
        by_label=np.empty(MOST_SPLITS + 1),
    )


@kernel
def find_labels(X: Array, sweep: Sweep) -> Array:
    """Trees × rows: the labels with which the rows leave the crowns."""
    work = _new_workspace(len(sweep.scales.column))
    labels = np.empty((len(sweep.places), len(X)), np.uint8)
    for start in range(0, len(X), SWEPT_ROWS):
        block = X[start : start + SWEPT_ROWS]
        _rank_block(block, sweep.scales, work.cells, work.ranks)
        for tree in range(len(labels)):
            _sweep_crown(work.ranks, sweep, tree, work.labels)
            found = labels[tree, start:]
            for row in range(unsigned(len(block))):
                found[row] = work.labels[row]
    return labels


@kernel
def add_crowns(X: Array, sweep: Sweep, arrays: TreeArrays, total: Array, stop: Array) -> None:
    """As `add_trees`, for trees that are all crown."""
    work = _new_workspace(len(sweep.scales.column))
    n_outputs = total.shape[1]
    by_output = np.empty((n_outputs, SWEPT_ROWS))
    for start in range(0, len(X), SWEPT_ROWS):
        if stop[0]:
            return
        block = X[start : start + SWEPT_ROWS]
        _rank_block(block, sweep.scales, work.cells, work.ranks)
        _transpose(total[start:], len(block), n_outputs, by_output)
        for tree in range(len(arrays.roots)):
            _sweep_crown(work.ranks, sweep, tree, work.labels)
            places = sweep.places[tree, : sweep.bounds[tree + 1] - sweep.bounds[tree] + 1]
            _add_leaves(arrays.values, places, work, len(block), by_output[arrays.output[tree] :])
        _transpose(by_output, n_outputs, len(block), total[start:])
