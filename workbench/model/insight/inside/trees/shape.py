"""One tree's splits and leaves under one numbering, and where those on show are laid out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.nodes.trees import TreesNode

ROOT = 0


class Arrangement(NamedTuple):
    """The places on show, level by level. Each at the end of a branch has a line of its own."""

    places: Array
    line: Array  # by place, counted from the top; NaN for one that is folded away
    n_lines: int
    n_levels: int


def _levels(children: Array, is_open: Array) -> list[Array]:
    """The places at each depth that open splits lead to."""
    levels = [np.array([ROOT])]
    while len(splits := levels[-1][is_open[levels[-1]]]):
        levels.append(children[splits].ravel())
    return levels


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeShape:
    """A place is a split or a leaf. Splits keep their numbers, and the leaves follow them."""

    children: Array  # per split: the places on its left and right
    parent: Array  # per place; the root is its own
    depth: Array  # per place
    value_rows: Array  # per leaf: its row of the node's `values`

    @classmethod
    def of(cls, tree: TreesNode) -> TreeShape:
        """Leaves come in the order of `tree.leaf_rows`."""
        n_splits = len(tree.children)
        places = np.arange(2 * n_splits + 1)
        is_leaf = tree.children < 0
        children = tree.children.copy()
        children[is_leaf] = places[n_splits : n_splits + is_leaf.sum()]
        parent = np.full(len(places), ROOT)
        parent[children] = places[:n_splits, None]
        depth = np.zeros(len(places), dtype=int)
        for number, level in enumerate(_levels(children, is_open=places < n_splits)):
            depth[level] = number
        value_rows = ~tree.children[is_leaf] if n_splits else ~tree.roots
        return cls(children=children, parent=parent, depth=depth, value_rows=value_rows)

    @property
    def n_splits(self) -> int:
        return len(self.children)

    @property
    def n_leaves(self) -> int:
        return self.n_splits + 1

    def is_split(self, place: int) -> bool:
        return place < self.n_splits

    def path_to(self, place: int) -> list[int]:
        """From the root to the place itself."""
        path = [place]
        while path[-1] != ROOT:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def top_splits(self, levels: int) -> Array:
        """Per place: whether it is a split in the first so many levels."""
        is_top = self.depth < levels
        is_top[self.n_splits :] = False
        return is_top

    def beneath(self, place: int) -> Array:
        """Per place: whether it is this one, or is reached through it."""
        is_beneath = np.zeros(len(self.parent), dtype=bool)
        level = np.array([place])
        while len(level):
            is_beneath[level] = True
            level = self.children[level[level < self.n_splits]].ravel()
        return is_beneath

    def summed(self, by_leaf: Array) -> Array:
        """Per place: the sum over the leaves beneath it."""
        totals = np.zeros((len(self.parent), *by_leaf.shape[1:]), dtype=by_leaf.dtype)
        totals[self.n_splits :] = by_leaf
        every_split = np.arange(len(self.parent)) < self.n_splits
        for level in reversed(_levels(self.children, every_split)[1:]):
            totals[self.parent[level[::2]]] = totals[level[::2]] + totals[level[1::2]]
        return totals

    def arranged(self, is_open: Array) -> Arrangement:
        """`is_open` is per place. An open split stands midway between its two sides."""
        levels = _levels(self.children, is_open)
        pairs = [(self.parent[level[::2]], level[::2], level[1::2]) for level in levels[1:]]
        n_lines = np.ones(len(self.parent))
        for splits, left, right in reversed(pairs):
            n_lines[splits] = n_lines[left] + n_lines[right]

        line = np.full(len(self.parent), np.nan)
        line[ROOT] = 0
        for splits, left, right in pairs:  # each place's first line, for now
            line[left] = line[splits]
            line[right] = line[splits] + n_lines[left]
        for splits, left, right in reversed(pairs):
            line[splits] = (line[left] + line[right]) / 2
        return Arrangement(
            places=np.concatenate(levels),
            line=line,
            n_lines=int(n_lines[ROOT]),
            n_levels=len(levels),
        )
