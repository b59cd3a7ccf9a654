"""Rows as points on a plane, in coloured groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.model.insight.row_order import sorted_positions
from workbench.runtime.answer import Array


class Axis(NamedTuple):
    title: str
    values: Array
    ticks: list[tuple[float, str]] | None = None  # for categories
    is_date: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class RowMap:
    across: Axis
    up: Axis
    rows: Array  # each point's table row
    group: Array  # each point's position in `group_names`
    group_names: Sequence[str]  # a group with an empty name needs no key
    groups_are_ordered: bool = False  # bands of a number, from low to high
    priority: Array | None = None  # how much each point matters

    def rows_inside(self, loop: Array, weight: Array | None = None) -> Array:
        """The table rows within a loop of (x, y) corners.

        The heaviest come first, or else those of most priority, since a view with room for one row
        takes the first.
        """
        points = inside(loop, self.across.values, self.up.values)
        priority = self.priority if weight is None else weight
        if priority is not None:
            points = points[sorted_positions(priority[points], descending=True)]
        return self.rows[points]


def inside(loop: Array, x: Array, y: Array) -> Array:
    """The points from which a ray crosses a closed loop an odd number of times."""
    left, bottom = loop.min(axis=0)
    right, top = loop.max(axis=0)
    near = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    x = x[near]
    y = y[near]
    is_odd = np.zeros(len(near), dtype=bool)
    for (x0, y0), (x1, y1) in zip(loop, np.roll(loop, 1, axis=0), strict=True):
        if y0 != y1:
            is_level_with_edge = (y0 > y) != (y1 > y)
            edge_x = x0 + (y - y0) * (x1 - x0) / (y1 - y0)
            is_odd ^= is_level_with_edge & (x < edge_x)
    return near[is_odd]
