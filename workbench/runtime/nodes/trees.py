"""Decision trees whose leaf values are summed: one tree, a forest, or a booster's rounds."""

from __future__ import annotations

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Optional
from weakref import WeakKeyDictionary

import numpy as np

from ..answer import LINKS, Answer, Array, apply_link
from ..array_types import ArrayOf
from ..trees import BY_CATEGORY, CATEGORY_CODES, GAP_RIGHT, MASK_BYTES
from .node import Node, TreeSummer, require

# Enough to hide the cost of a numpy call, and few enough to stay in the cache.
ROWS_AT_ONCE = 16_384
WALKS_AT_ONCE = 131_072  # rows × trees
LATER_STEPS = 3  # between droppings of the walks that have arrived, which cost a step each
STEPS_PER_THREAD = 500_000  # the least work that is worth one
MOST_THREADS = 8  # more would only wait for each other between numpy's calls
HALF_BITS = 32
LOW_HALF = 2**HALF_BITS - 1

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


class _Branches:
    """The trees laid out so that a step down takes few numpy calls.

    Branch 2s is the left of split s, and 2s + 1 its right. The branches into the roots come last.
    Each array describes what a branch leads to. A leaf sends every row back to the same branch,
    so a walk that has arrived can go on stepping with the others.
    """

    def __init__(self, trees: TreesNode) -> None:
        target = np.append(trees.children, trees.roots)
        self.leaf = ~target  # negative for a split
        self.first_root = trees.children.size
        self.masks = trees.masks
        self.n_columns = int(trees.column.max(initial=0)) + 1
        # The depth of a balanced tree of the average size.
        self.first_steps = (len(trees.column) // len(trees.roots) or 1).bit_length()

        split = np.where(target >= 0, target, len(trees.column)).astype(np.intp)
        self.threshold = np.append(trees.threshold, np.inf).take(split)
        self.flags = np.append(trees.flags, np.uint8(0)).take(split)
        left = np.where(target >= 0, 2 * split, np.arange(len(split)))
        # Two halves of one number, since looking up costs more than taking apart.
        self.left_and_column = left.astype(np.int64) << HALF_BITS
        self.left_and_column |= np.append(trees.column, np.int32(0)).take(split)


# Nodes never change, so each is laid out once.
_BRANCHES: WeakKeyDictionary[TreesNode, _Branches] = WeakKeyDictionary()


class _TreeWalker:
    """Walks some rows down several trees at once, a level at a time.

    No index is ever out of range: `mode="wrap"` is only numpy's quickest way to take.
    """

    def __init__(self, branches: _Branches, X: Array, most_trees: int) -> None:
        self.branches = branches
        self.n_rows = len(X)
        self.cells = X.ravel()
        self.row_starts = np.tile(np.arange(len(X)) * X.shape[1], (most_trees, 1))
        self.only_numbers = not len(branches.masks) and not np.isnan(self.cells).any()

    def leaves(self, trees: range) -> Array:
        """Trees × rows: the row of `values` that is reached."""
        branches = self.branches
        row_starts = self.row_starts[: len(trees)]
        roots = branches.first_root + np.array(trees)[:, None]  # each is looked up for all rows
        places = self._descend(roots, row_starts, branches.first_steps)
        reached = branches.leaf.take(places, mode="wrap").ravel()
        walks = np.flatnonzero(reached < 0)
        kept = walks
        while len(kept):
            row_starts = row_starts.take(kept, mode="wrap")
            places = self._descend(places.take(kept, mode="wrap"), row_starts, LATER_STEPS)
            leaves = branches.leaf.take(places, mode="wrap")
            reached[walks] = leaves
            kept = np.flatnonzero(leaves < 0)
            walks = walks.take(kept, mode="wrap")
        return reached.reshape(len(trees), self.n_rows)

    def _descend(self, places: Array, row_starts: Array, n_steps: int) -> Array:
        for _ in range(n_steps):
            packed = self.branches.left_and_column.take(places, mode="wrap")
            x = self.cells.take(np.add(packed & LOW_HALF, row_starts, dtype=np.intp), mode="wrap")
            packed >>= HALF_BITS
            places = np.add(packed, self._goes_right(places, x), dtype=np.intp)
        return places

    def _goes_right(self, places: Array, x: Array) -> Array:
        threshold = self.branches.threshold.take(places, mode="wrap")
        right = x > threshold
        if self.only_numbers:
            return right
        flags = self.branches.flags.take(places, mode="wrap")
        is_gap = np.isnan(x)
        if len(self.branches.masks):
            by_category = np.flatnonzero((flags >= BY_CATEGORY) & ~is_gap)
            code = x.take(by_category).clip(0, CATEGORY_CODES - 1).astype(np.uint8)
            mask_row = np.broadcast_to(threshold, x.shape).take(by_category).astype(np.intp)
            byte = self.branches.masks.take(mask_row * MASK_BYTES + (code >> 3))
            right.ravel()[by_category] = (byte >> (code & 7)) & 1 > 0
        return right | (is_gap & (flags & GAP_RIGHT > 0))


def _sum_block(trees: TreesNode, branches: _Branches, X: Array) -> Array:
    total = np.tile(trees.base, (len(X), 1))
    width = trees.values.shape[1]
    every_tree = range(len(trees.roots))
    trees_at_once = min(len(every_tree), WALKS_AT_ONCE // max(1, len(X)))
    walker = _TreeWalker(branches, X, most_trees=trees_at_once)
    for start in every_tree[::trees_at_once]:
        group = every_tree[start : start + trees_at_once]
        for output, leaves in zip(trees.output[start:], walker.leaves(group)):
            total[:, output : output + width] += trees.values.take(leaves, axis=0)
    return total


def sum_trees(trees: TreesNode, X: Array) -> Array:
    """Rows × outputs, before the link."""
    if trees not in _BRANCHES:
        _BRANCHES[trees] = _Branches(trees)
    branches = _BRANCHES[trees]
    if branches.n_columns > X.shape[1]:
        raise ValueError("The trees read more columns than they were given.")
    worthwhile_threads = len(X) * len(trees.roots) * branches.first_steps // STEPS_PER_THREAD
    n_threads = max(1, min(worthwhile_threads, os.cpu_count() or 1, MOST_THREADS))
    blocks_per_thread = max(1, math.ceil(len(X) / (ROWS_AT_ONCE * n_threads)))
    blocks = np.array_split(X, n_threads * blocks_per_thread)
    sum_block = partial(_sum_block, trees, branches)
    if n_threads == 1:
        return np.concatenate([sum_block(block) for block in blocks])
    with ThreadPoolExecutor(n_threads) as threads:
        return np.concatenate(list(threads.map(sum_block, blocks)))


def answer_node(node: Node, X: Array) -> Answer:
    """Any node's answer, with trees walked by numpy. The product's `answer_compiled` is faster."""
    return node.answer(X, sum_trees)
