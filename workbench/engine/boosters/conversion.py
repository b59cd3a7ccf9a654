"""Turning a library's trees into ours."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.engine.trees.layout import Tree
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT


class Fork(NamedTuple):
    column: int
    threshold: float  # values above it go right
    gap_right: bool
    left: Any
    right: Any
    right_codes: Iterable[int] | None = None  # for a category split


def build_tree(root: Any, read: Callable[[Any], Fork | Sequence[float]]) -> Tree:
    """`read` turns one of the library's nodes into a Fork or a leaf's values."""
    forks: list[Fork] = []
    children, masks, values = [[0, 0]], list[Array](), list[Sequence[float]]()
    pending = [(root, 0, 0)]
    while pending:
        node, parent, side = pending.pop()
        found = read(node)
        if not isinstance(found, Fork):
            children[parent][side] = ~len(values)
            values.append(found)
            continue
        children[parent][side] = len(forks)
        if found.right_codes is not None:
            masks.append(
                np.packbits(np.isin(np.arange(256), list(found.right_codes)), bitorder="little")
            )
            found = found._replace(threshold=len(masks) - 1)
        forks.append(found)
        children.append([0, 0])
        pending += [(found.right, len(forks), 1), (found.left, len(forks), 0)]
    return Tree(
        np.array([fork.column for fork in forks], dtype=np.int32),
        np.array([fork.threshold for fork in forks], dtype=float),
        np.array(children[1:], dtype=np.int32).reshape(-1, 2),
        np.array(
            [
                GAP_RIGHT * fork.gap_right + BY_CATEGORY * (fork.right_codes is not None)
                for fork in forks
            ],
            dtype=np.uint8,
        ),
        np.array(masks, dtype=np.uint8).reshape(-1, 32),
        np.array(values, dtype=float),
        np.zeros(0),
    )


def last_double_of(single: float) -> float:
    """The largest float64 that rounds to this float32, for libraries that compare in single precision."""
    at = np.float32(single)
    middle = (float(at) + float(np.nextafter(at, np.float32(np.inf)))) / 2
    return middle if np.float32(middle) == at else float(np.nextafter(middle, -np.inf))
