"""Sending rows down trees, in the layout that `TreesNode` describes.

Each row's place is kept in `reached`: the index of a split, or ~leaf once it has arrived.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES
from workbench.engine.trees.kernels.jit import (
    ONE,
    ZERO,
    allocating_helper,
    helper,
    kernel,
    signed,
    unsigned,
)
from workbench.engine.trees.kernels.tree import LEFT, RIGHT
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

SMALL_TREE = 100  # splits up to which testing every split on a whole block beats following each row
BLOCK = 256  # rows
LONG_BLOCK = 16 * BLOCK  # a large tree is worth keeping in cache for more rows


class Splits(NamedTuple):
    column: Array
    threshold: Array
    children: Array
    flags: Array
    masks: Array


class Forest(NamedTuple):
    splits: Splits
    values: Array
    roots: Array
    output: Array


@helper
def goes_right(value: float, threshold: float, flags: int, masks: Array) -> bool:
    if flags >= BY_CATEGORY and not np.isnan(value):
        code = unsigned(min(max(value, 0.0), N_CODES - 1.0))
        byte = masks[unsigned(threshold), code >> unsigned(3)]
        return (byte >> (code & unsigned(7))) & ONE != 0
    return (value > threshold) | (np.isnan(value) & (flags & GAP_RIGHT != 0))


@helper
def _follow_rows(X: Array, splits: Splits, root: int, reached: Array, moving: Array) -> None:
    """All rows take one step at a time, so that the processor overlaps their memory reads."""
    for row in range(len(X)):
        reached[row] = root
        moving[row] = row
    n_moving = len(X) if root >= 0 else 0
    while n_moving:
        n_kept = ZERO
        for i in range(n_moving):
            row = moving[i]
            split = np.uint32(reached[row])
            value = X[row, np.uint32(splits.column[split])]
            side = goes_right(value, splits.threshold[split], splits.flags[split], splits.masks)
            child = splits.children[split, np.uint8(side)]
            reached[row] = child
            moving[n_kept] = row
            n_kept += unsigned(child >= 0)
        n_moving = signed(n_kept)


@helper
def _sweep_splits(by_column: Array, splits: Splits, root: int, end: int, reached: Array) -> None:
    """Parents come before children, so one vectorised pass per split moves all rows that wait."""
    for row in range(BLOCK):
        reached[row] = root
    for split in range(root, end):
        values = by_column[splits.column[split]]
        threshold = splits.threshold[split]
        here = np.int32(split)
        left = splits.children[split, LEFT]
        right = splits.children[split, RIGHT]
        # A gap fails every comparison, so the way in which it is put decides where gaps go.
        if splits.flags[split] & GAP_RIGHT:
            for row in range(BLOCK):
                child = left if values[row] <= threshold else right
                reached[row] = child if reached[row] == here else reached[row]
        else:
            for row in range(BLOCK):
                child = right if values[row] > threshold else left
                reached[row] = child if reached[row] == here else reached[row]


@helper
def _sweeping_pays(X: Array, forest: Forest) -> bool:
    """Sweeping knows no categories, and first has to turn each block of rows on its side."""
    n_rows, n_columns = X.shape
    if len(forest.splits.masks) or n_rows < BLOCK // 4:
        return False
    return n_columns <= len(forest.splits.column) <= SMALL_TREE * len(forest.roots)


@allocating_helper
def _ends_of_trees(forest: Forest) -> Array:
    """Where each tree's splits end."""
    ends = np.empty(len(forest.roots), np.int64)
    end = len(forest.splits.column)
    for tree in range(len(forest.roots) - 1, -1, -1):
        ends[tree] = end
        if forest.roots[tree] >= 0:
            end = forest.roots[tree]
    return ends


@helper
def _transpose(block: Array, by_column: Array) -> None:
    for row in range(len(block)):
        for column in range(block.shape[1]):
            by_column[column, row] = block[row, column]


@helper
def _add_values(values: Array, reached: Array, first_output: int, total: Array) -> None:
    for k in range(values.shape[1]):
        output = unsigned(first_output + k)
        for row in range(len(total)):
            total[row, output] += values[np.uint32(~reached[row]), k]


@kernel
def add_trees(X: Array, forest: Forest, total: Array, stop: Array) -> None:
    """Add to each row of `total` the values of the leaves that its row of X reaches."""
    sweeps = _sweeping_pays(X, forest)
    block_size = BLOCK if sweeps else LONG_BLOCK
    ends = _ends_of_trees(forest)
    reached = np.empty(block_size, np.int32)
    moving = np.empty(block_size, np.uint32)
    by_column = np.zeros((X.shape[1] if sweeps else 0, BLOCK))
    for start in range(0, len(X), block_size):
        if stop[0]:
            return
        block = X[start : start + block_size]
        block_total = total[start : start + block_size]
        if sweeps:
            _transpose(block, by_column)
        for tree in range(len(forest.roots)):
            root = forest.roots[tree]
            if sweeps and root >= 0:
                _sweep_splits(by_column, forest.splits, root, ends[tree], reached)
            else:
                _follow_rows(block, forest.splits, root, reached, moving)
            _add_values(forest.values, reached, forest.output[tree], block_total)


@kernel
def find_leaves(X: Array, splits: Splits) -> Array:
    """The leaf of a single tree that each row reaches."""
    root = 0 if len(splits.column) else ~0
    reached = np.empty(len(X), np.int32)
    moving = np.empty(BLOCK, np.uint32)
    for start in range(0, len(X), BLOCK):
        _follow_rows(X[start : start + BLOCK], splits, root, reached[start:], moving)
    return ~reached
