"""Decision trees whose leaf values are summed: one tree, a forest, or a booster's rounds."""

from __future__ import annotations

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, Optional

import numpy as np

from ..answer import LINKS, Answer, Array, apply_link
from ..array_types import ArrayOf
from ..trees import BY_CATEGORY, CATEGORY_CODES, GAP_RIGHT, MASK_BYTES
from .node import Node, TreeSummer, require

ROWS_AT_ONCE = 32_768  # enough to hide the cost of a numpy call, few enough to stay in cache

# Kernels are compiled for exactly these types.
Int32Vector = Annotated[np.ndarray, ArrayOf(("int32",), dimensions=(1,))]
Int32Matrix = Annotated[np.ndarray, ArrayOf(("int32",), dimensions=(2,))]
Float64Vector = Annotated[np.ndarray, ArrayOf(("float64",), dimensions=(1,))]
Float64Matrix = Annotated[np.ndarray, ArrayOf(("float64",), dimensions=(2,))]
ByteVector = Annotated[np.ndarray, ArrayOf(("uint8",), dimensions=(1,))]
ByteMatrix = Annotated[np.ndarray, ArrayOf(("uint8",), dimensions=(2,))]

# A forest has millions of leaves, so counts take the smallest type that holds them.
Counts = Annotated[np.ndarray, ArrayOf(("uint8", "uint16", "uint32", "int32"), dimensions=(1,))]


@dataclass(frozen=True, eq=False)
class TreesNode(Node):
    """Answers `link(base + the leaf values that a row reaches)`.

    All trees share the arrays, one tree after another. A child or root c >= 0 is a split, and
    c < 0 is the leaf in row ~c of `values`. A child's index is always above its parent's.

    A row goes right when its value is above the threshold. In a category split, the threshold is
    instead a row of `masks`, whose set bits are the category codes that go right.
    """

    kind = "trees"

    link: str
    column: Int32Vector  # per split
    threshold: Float64Vector  # per split
    children: Int32Matrix  # per split: left, right
    flags: ByteVector  # per split: GAP_RIGHT and BY_CATEGORY
    masks: ByteMatrix
    values: Float64Matrix  # per leaf
    roots: Int32Vector  # per tree
    output: Int32Vector  # per tree: the first output that its values are added to
    base: Float64Vector  # per output
    # The training rows in each leaf: tree after tree, in the order in which `children` names the
    # leaves. Leaves may share a row of `values`, but not a count. None if they were not counted.
    leaf_rows: Optional[Counts] = None

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return apply_link(self.link, summer(self, X))

    def check(self) -> None:
        """Compiled kernels trust every index, so none may point outside its array."""
        require(self.link in LINKS, "a tree's link")
        self._check_shapes()
        self._check_paths()
        require((self.column >= 0).all(), "a split's column")
        require((self.flags <= GAP_RIGHT | BY_CATEGORY).all(), "a split's flags")
        mask_rows = self.threshold[self.flags >= BY_CATEGORY]
        require(((mask_rows >= 0) & (mask_rows < len(self.masks))).all(), "a category split")
        last_output = len(self.base) - self.values.shape[1]
        require(((self.output >= 0) & (self.output <= last_output)).all(), "a tree's output")

    def _check_shapes(self) -> None:
        splits = len(self.column)
        require(len(self.threshold) == len(self.flags) == splits, "the number of splits")
        require(self.children.shape == (splits, 2), "the number of children")
        require(self.masks.shape[1] == MASK_BYTES, "the size of a category mask")
        require(len(self.output) == len(self.roots) > 0, "the number of trees")
        if self.leaf_rows is not None:
            leaves = splits + len(self.roots)
            require(len(self.leaf_rows) == leaves, "the number of row counts")
            require((self.leaf_rows >= 0).all(), "a leaf's row count")

    def _check_paths(self) -> None:
        """Every step leads onward within its own tree, or to a leaf, so every walk ends."""
        splits = len(self.column)
        leaves = len(self.values)
        require((~self.roots < leaves).all(), "a tree's root")
        bounds = np.append(self.roots[self.roots >= 0], splits)
        tree_sizes = np.diff(bounds)
        require(bounds[0] == 0 and (tree_sizes > 0).all(), "a tree's root")

        parent = np.arange(splits)[:, None]
        end_of_tree = np.repeat(bounds[1:], tree_sizes)[:, None]
        is_later_split = (self.children > parent) & (self.children < end_of_tree)
        is_leaf = (self.children < 0) & (~self.children < leaves)
        require((is_later_split | is_leaf).all(), "a tree's child")


class _TreeWalker:
    """Walks some rows down one tree at a time, a level at a time."""

    def __init__(self, trees: TreesNode, X: Array) -> None:
        self.trees = trees
        self.n_rows = len(X)
        self.all_rows = np.arange(len(X), dtype=np.int32)
        self.cells = np.ascontiguousarray(X.T).ravel()  # column after column
        self.children = trees.children.ravel()
        self.only_numbers = not len(trees.masks) and not np.isnan(self.cells).any()

    def leaves(self, root: int) -> Array:
        """The row of `values` that each row reaches."""
        column = self.trees.column
        position = np.full(self.n_rows, root)
        if root >= 0:  # all rows share the root, so its column is one slice
            start = int(column[root]) * self.n_rows
            x = self.cells[start : start + self.n_rows]
            position = self.children.take(2 * root + self._goes_right(position, x))

        reached = np.empty(self.n_rows, dtype=np.int32)
        walking = self.all_rows
        while position.max() >= 0:
            if position.min() < 0:
                reached[walking] = position
                unfinished = np.flatnonzero(position >= 0)
                walking = walking.take(unfinished)
                position = position.take(unfinished)
            x = self.cells.take(column.take(position) * self.n_rows + walking)
            position = self.children.take(2 * position + self._goes_right(position, x))
        if walking is self.all_rows:
            return ~position
        reached[walking] = position
        return ~reached

    def _goes_right(self, splits: Array, x: Array) -> Array:
        threshold = self.trees.threshold.take(splits)
        right = x > threshold
        if self.only_numbers:
            return right
        flags = self.trees.flags.take(splits)
        is_gap = np.isnan(x)
        by_category = np.flatnonzero((flags >= BY_CATEGORY) & ~is_gap)
        if len(by_category):
            code = np.clip(x[by_category], 0, CATEGORY_CODES - 1).astype(np.intp)
            mask_row = threshold[by_category].astype(np.intp)
            byte = self.trees.masks[mask_row, code >> 3]
            right[by_category] = (byte >> (code & 7)) & 1
        return right | (is_gap & (flags & GAP_RIGHT > 0))


def sum_trees(trees: TreesNode, X: Array) -> Array:
    """Rows × outputs, before the link."""
    width = trees.values.shape[1]

    def sum_part(part: Array) -> Array:
        walker = _TreeWalker(trees, part)
        total = np.tile(trees.base, (len(part), 1))
        for root, output in zip(trees.roots, trees.output):
            total[:, output : output + width] += trees.values.take(walker.leaves(root), axis=0)
        return total

    if len(X) <= ROWS_AT_ONCE:
        return sum_part(X)
    parts = np.array_split(X, math.ceil(len(X) / ROWS_AT_ONCE))
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return np.concatenate(list(threads.map(sum_part, parts)))


def answer_node(node: Node, X: Array) -> Answer:
    """Any node's answer, with trees walked by numpy. The product's `answer_compiled` is faster."""
    return node.answer(X, sum_trees)
