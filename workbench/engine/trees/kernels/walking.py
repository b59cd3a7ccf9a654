"""Following rows down trees of any shape, in the layout that `TreesNode` describes.

A row's place is the index of a split, or ~leaf once it has arrived. All the rows of a block take
one step at a time, so that the processor overlaps their memory reads.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES
from workbench.engine.trees.kernels.intrinsics import prefetch
from workbench.engine.trees.kernels.jit import (
    ONE,
    ZERO,
    allocating_helper,
    helper,
    kernel,
    unsigned,
)
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

BLOCK = 256  # rows that step together
FEW_VALUES = 4  # in a leaf: too few for a loop over them to pay
CACHE_LINE = 64  # bytes
SPLITS_PER_ROW = 32  # a tree with more has too much that no row visits to be worth fetching whole


class Splits(NamedTuple):
    column: Array
    threshold: Array
    children: Array
    flags: Array
    masks: Array


class TreeArrays(NamedTuple):
    splits: Splits
    values: Array
    roots: Array
    output: Array


class Starts(NamedTuple):
    """In a tree, a row starts at `places[tree, labels[tree, row]]`."""

    labels: Array
    places: Array


class Moving(NamedTuple):
    """The rows of a block that have not arrived yet."""

    rows: Array
    places: Array


@helper
def goes_right(value: float, threshold: float, flags: int, masks: Array) -> bool:
    if flags >= BY_CATEGORY and not np.isnan(value):
        code = unsigned(min(max(value, 0.0), N_CODES - 1.0))
        byte = masks[unsigned(threshold), code >> unsigned(3)]
        return (byte >> (code & unsigned(7))) & ONE != 0
    return (value > threshold) | (np.isnan(value) & (flags & GAP_RIGHT != 0))


@helper
def _step(X: Array, splits: Splits, moving: Moving, n_moving: int) -> None:
    for i in range(n_moving):
        split = np.uint32(moving.places[i])
        value = X[moving.rows[i], np.uint32(splits.column[split])]
        side = goes_right(value, splits.threshold[split], splits.flags[split], splits.masks)
        moving.places[i] = splits.children[split, np.uint8(side)]


@helper
def _step_by_numbers(X: Array, splits: Splits, moving: Moving, n_moving: int) -> bool:
    """Quicker than `_step` while there are no gaps. Returns whether it met one."""
    met_gap = False
    for i in range(n_moving):
        split = np.uint32(moving.places[i])
        value = X[moving.rows[i], np.uint32(splits.column[split])]
        side = value > splits.threshold[split]
        if np.isnan(value):
            side = splits.flags[split] & GAP_RIGHT != 0
            met_gap = True
        moving.places[i] = splits.children[split, np.uint8(side)]
    return met_gap


@helper
def _drop_arrived(moving: Moving, n_moving: int, leaves: Array) -> int:
    """Returns how many rows are left. Those overwrite their entries of `leaves` later."""
    n_kept = ZERO
    for i in range(n_moving):
        row = moving.rows[i]
        place = moving.places[i]
        leaves[row] = ~place
        moving.rows[n_kept] = row
        moving.places[n_kept] = place
        n_kept += unsigned(place >= 0)
    return n_kept


@helper
def _follow_rows(X: Array, splits: Splits, moving: Moving, leaves: Array) -> None:
    """From where `moving.places` has them."""
    for row in range(unsigned(len(X))):
        moving.rows[row] = row
    n_moving = _drop_arrived(moving, unsigned(len(X)), leaves)
    only_numbers = len(splits.masks) == 0
    while n_moving:
        if only_numbers:
            only_numbers = not _step_by_numbers(X, splits, moving, n_moving)
        else:
            _step(X, splits, moving, n_moving)
        n_moving = _drop_arrived(moving, n_moving, leaves)


@allocating_helper
def _new_moving() -> Moving:
    return Moving(rows=np.empty(BLOCK, np.uint32), places=np.empty(BLOCK, np.int32))


@helper
def _fetch(array: Array, start: int, end: int) -> None:
    """Bring the elements between two flat positions into the cache."""
    for position in range(start, end, CACHE_LINE // array.itemsize):
        prefetch(array, position)


@helper
def _fetch_tree(arrays: TreeArrays, tree: int, n_rows: int) -> None:
    """Memory is read much faster in order than by rows that jump about in it.

    A root that is a leaf is negative, and then nothing is fetched.
    """
    splits = arrays.splits
    start = arrays.roots[tree]
    end = arrays.roots[tree + 1] if tree + 1 < len(arrays.roots) else len(splits.column)
    if start >= 0 and end - start <= SPLITS_PER_ROW * n_rows:
        _fetch(splits.column, start, end)
        _fetch(splits.threshold, start, end)
        _fetch(splits.children, 2 * start, 2 * end)


@helper
def _add_values(values: Array, leaves: Array, first_output: int, total: Array) -> None:
    first = unsigned(first_output)
    width = unsigned(values.shape[1])
    if width <= FEW_VALUES:
        for k in range(width):
            for row in range(unsigned(len(total))):
                total[row, first + k] += values[np.uint32(leaves[row]), k]
    else:
        for row in range(unsigned(len(total))):
            leaf = np.uint32(leaves[row])
            for k in range(width):
                total[row, first + k] += values[leaf, k]


@kernel
def add_trees(X: Array, arrays: TreeArrays, starts: Starts, total: Array, stop: Array) -> None:
    """Add to each row of `total` the values of the leaves that its row of X reaches.

    Every tree reads all of X, so it should be small enough to stay in the cache.
    """
    moving = _new_moving()
    leaves = np.empty(BLOCK, np.int32)
    for tree in range(len(arrays.roots)):
        if stop[0]:
            return
        _fetch_tree(arrays, tree, len(X))
        places = starts.places[tree]
        for start in range(0, len(X), BLOCK):
            end = min(start + BLOCK, len(X))
            labels = starts.labels[tree, start:end]
            for row in range(unsigned(len(labels))):
                moving.places[row] = places[labels[row]]
            _follow_rows(X[start:end], arrays.splits, moving, leaves)
            _add_values(arrays.values, leaves, arrays.output[tree], total[start:end])


@kernel
def find_leaves(X: Array, splits: Splits) -> Array:
    """The leaf of a single tree that each row reaches."""
    root = 0 if len(splits.column) else ~0
    moving = _new_moving()
    leaves = np.empty(len(X), np.int32)
    for start in range(0, len(X), BLOCK):
        for row in range(BLOCK):
            moving.places[row] = root
        _follow_rows(X[start : start + BLOCK], splits, moving, leaves[start:])
    return leaves
