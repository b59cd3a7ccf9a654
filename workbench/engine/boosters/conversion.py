"""Turning a library's trees into ours."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.layout import Tree
from workbench.engine.trees.walk import leaves
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, CATEGORY_CODES, GAP_RIGHT, MASK_BYTES

Place = TypeVar("Place")  # however a library names a split or a leaf of one tree
LeafValues = Sequence[float]


@dataclass(frozen=True, kw_only=True)
class Fork(Generic[Place]):
    column: int
    left: Place
    right: Place
    gap_right: bool
    threshold: float = 0.0  # values above it go right
    right_codes: Iterable[int] | None = None  # for a category split, in place of the threshold

    @property
    def flags(self) -> int:
        flags = GAP_RIGHT if self.gap_right else 0
        if self.right_codes is not None:
            flags |= BY_CATEGORY
        return flags


def _mask_of(codes: Iterable[int]) -> Array:
    is_listed = np.isin(np.arange(CATEGORY_CODES), list(codes))
    return np.packbits(is_listed, bitorder="little")


def build_tree(root: Place, read: Callable[[Place], Fork[Place] | LeafValues]) -> Tree:
    """Numbers the splits depth first, so that each comes after its parent."""
    forks: list[Fork[Place]] = []
    children: list[list[int]] = []
    values: list[LeafValues] = []
    # Each place waits with its parent's pair of children and its side of that pair.
    # The root's pair is thrown away.
    pending = [(root, [0, 0], 0)]
    while pending:
        place, siblings, side = pending.pop()
        content = read(place)
        if isinstance(content, Fork):
            siblings[side] = len(forks)
            forks.append(content)
            pair = [0, 0]
            children.append(pair)
            pending.append((content.right, pair, 1))
            pending.append((content.left, pair, 0))
        else:
            siblings[side] = ~len(values)
            values.append(content)

    thresholds, masks = _thresholds_and_masks(forks)
    return Tree(
        column=np.array([fork.column for fork in forks], dtype=np.int32),
        threshold=thresholds,
        children=np.array(children, dtype=np.int32).reshape(-1, 2),
        flags=np.array([fork.flags for fork in forks], dtype=np.uint8),
        masks=masks,
        values=np.array(values, dtype=float),
        gains=np.zeros(0),
    )


def with_rows_counted(trees: Sequence[Tree], sample: Sample) -> list[Tree]:
    """All training rows that have weight count: no library tells which a round subsampled."""
    X = sample.X
    if sample.weights is not None and not sample.weights.all():
        X = X[sample.weights > 0]
    X = as_kernel_input(X)

    def count(tree: Tree) -> Tree:
        by_value = np.bincount(leaves(tree, X), minlength=len(tree.values))
        in_order = ~tree.children[tree.children < 0] if len(tree.children) else [0]
        return tree._replace(leaf_rows=by_value[in_order])

    return map_parallel(count, trees)


def _thresholds_and_masks(forks: Sequence[Fork]) -> tuple[Array, Array]:
    """A category split's threshold is the row of its mask."""
    thresholds = []
    masks: list[Array] = []
    for fork in forks:
        if fork.right_codes is None:
            thresholds.append(fork.threshold)
        else:
            thresholds.append(len(masks))
            masks.append(_mask_of(fork.right_codes))
    mask_rows = np.array(masks, dtype=np.uint8).reshape(-1, MASK_BYTES)
    return np.array(thresholds, dtype=float), mask_rows


def last_double_of(single: float) -> float:
    """The largest float64 that rounds to this float32, for libraries that compare as float32."""
    rounded = np.float32(single)
    next_single = np.nextafter(rounded, np.float32(np.inf))
    halfway = (float(rounded) + float(next_single)) / 2
    if np.float32(halfway) == rounded:
        return halfway
    return float(np.nextafter(halfway, -np.inf))
