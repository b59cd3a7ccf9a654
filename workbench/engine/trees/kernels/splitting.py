"""Steps that both growers take. `goes_right` holds, for each code of a column, 1 or 0."""

from __future__ import annotations

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES
from workbench.engine.trees.kernels.jit import (
    ONE,
    ZERO,
    allocating_helper,
    helper,
    signed,
    unsigned,
)
from workbench.engine.trees.kernels.tree import LEFT, RIGHT
from workbench.runtime.answer import Array

ANY_CUT = -1  # in place of the position of a cut that was drawn at random
NO_CUT = -1


@helper
def clipped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@helper
def partition(rows: Array, spare: Array, codes: Array, goes_right: Array) -> int:
    """Move the rows that go left to the front, keeping their order, and return their number.

    Each row is written to both sides, and only one side's cursor moves.
    """
    n_left = ZERO
    n_right = ZERO
    for i in range(len(rows)):
        row = rows[i]
        is_right = unsigned(goes_right[codes[row]])
        rows[n_left] = row
        spare[n_right] = row
        n_left += ONE - is_right
        n_right += is_right
    for i in range(signed(n_right)):
        rows[n_left + unsigned(i)] = spare[i]
    return signed(n_left)


@helper
def insert_by_key(codes: Array, keys: Array, count: int, code: int, key: float) -> None:
    """One step of an insertion sort: add a code to the `count` that are in order already."""
    position = count
    while position and keys[position - 1] > key:
        keys[position] = keys[position - 1]
        codes[position] = codes[position - 1]
        position -= 1
    keys[position] = key
    codes[position] = code


@helper
def pack_mask(goes_right: Array, gap: int, mask: Array) -> None:
    """Set a bit for each category that goes right. Those unknown in training go with the gaps."""
    for code in range(N_CODES):
        mask[code >> 3] |= goes_right[min(code, gap)] << (code & 7)


@allocating_helper
def list_leaf_rows(children: Array, child_rows: Array, root_rows: int) -> Array:
    """`Tree.leaf_rows`, from counts that are laid out as `children` is."""
    leaf_rows = np.empty(len(children) + 1, np.uint32)
    leaf_rows[0] = root_rows  # stands only if the root is the one leaf
    n_leaves = 0
    for split in range(len(children)):
        for side in (LEFT, RIGHT):
            if children[split, side] < 0:
                leaf_rows[n_leaves] = child_rows[split, side]
                n_leaves += 1
    return leaf_rows
