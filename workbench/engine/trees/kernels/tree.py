"""A grown tree, as both growers hand it over. Importing this does not load numba."""

from __future__ import annotations

from typing import NamedTuple

from workbench.runtime.answer import Array

LEFT = 0
RIGHT = 1


class Tree(NamedTuple):
    """One tree in the layout that `TreesNode` describes."""

    column: Array
    threshold: Array
    children: Array
    flags: Array
    masks: Array
    values: Array
    gains: Array  # per input column: how much its splits lowered the loss
    # The training rows in each leaf, in the order in which `children` names the leaves. It cannot
    # follow `values`, where the pure leaves of a class share one row.
    leaf_rows: Array | None = None
