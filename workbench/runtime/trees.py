"""Traversal of a "trees" node.

Only splits are stored. A child or root c >= 0 is a split, and c < 0 is row ~c of `values`. A child's index is
always above its parent's. A row goes right when its value is above the threshold; in a category split the
threshold is instead a row of `masks`, whose set bits are the category codes that go right.
"""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .answer import Array, Node

GAP_RIGHT = 1
BY_CATEGORY = 2
MASK_BYTES = 32
ROWS_AT_ONCE = 32_768  # enough to hide the cost of a numpy call, few enough to stay in cache


def goes_right(trees: Node, at: Array, x: Array, plain: bool = False) -> Array:
    threshold = trees["threshold"].take(at)
    right = x > threshold
    if plain:
        return right
    flags, gap = trees["flags"].take(at), np.isnan(x)
    by_category = np.flatnonzero((flags >= BY_CATEGORY) & ~gap)
    if len(by_category):
        code = np.clip(x[by_category], 0, 255).astype(np.intp)
        byte = trees["masks"][threshold[by_category].astype(np.intp), code >> 3]
        right[by_category] = (byte >> (code & 7)) & 1
    return right | (gap & (flags & GAP_RIGHT > 0))


def _sum_some_rows(trees: Node, X: Array) -> Array:
    rows = len(X)
    cells = np.ascontiguousarray(X.T).ravel()
    plain = not len(trees["masks"]) and not np.isnan(cells).any()
    column, children, values = trees["column"], trees["children"].ravel(), trees["values"]
    total = np.tile(trees["base"], (rows, 1))
    everyone = np.arange(rows, dtype=np.int32)
    leaf = np.empty(rows, dtype=np.int32)
    for root, output in zip(trees["roots"], trees["output"]):
        active, at = everyone, np.full(rows, root)
        if root >= 0:  # all rows share the root, so its column is one slice
            start = int(column[root]) * rows
            at = children.take(2 * root + goes_right(trees, at, cells[start : start + rows], plain))
        while at.max() >= 0:
            if at.min() < 0:
                leaf[active] = at
                going = np.flatnonzero(at >= 0)
                active, at = active.take(going), at.take(going)
            x = cells.take(column.take(at) * rows + active)
            at = children.take(2 * at + goes_right(trees, at, x, plain))
        leaf[active if active is not everyone else slice(None)] = at
        total[:, output : output + values.shape[1]] += values.take(~leaf, axis=0)
    return total


def sum_trees(trees: Node, X: Array) -> Array:
    if len(X) <= ROWS_AT_ONCE:
        return _sum_some_rows(trees, X)
    parts = np.array_split(X, -(-len(X) // ROWS_AT_ONCE))
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return np.concatenate(list(threads.map(lambda part: _sum_some_rows(trees, part), parts)))
