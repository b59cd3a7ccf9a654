"""How a map of rows is drawn: as dots, or as a picture of their density.

Nothing here touches a widget, so clouds and their looks are prepared off the GUI thread.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.model.insight.row_map import RowMap
from workbench.runtime.answer import Array
from workbench.ui import theme

DOT_ROWS = 10_000  # more rows are drawn as a density
HEAVIEST_ROWS = 600  # that many stay dots on top of it
SMOOTH_ROWS = 2_500  # past this many dots, the small ones are unsmoothed, several times faster
FEW_ROWS = 1_000
THUMBNAIL_ROWS = 200
THUMBNAIL_DOT = 3
DENSITY_CELLS = 160  # along each axis
FAINTEST_CELL = 70  # the opacity, of 255, of a cell with next to nothing in it
LARGEST_DOT = 26
SMALLEST_DOT = 3.6  # unless the usual dot is smaller still


class Bounds(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float


class Batch(NamedTuple):
    """Dots that one call can draw."""

    size: int
    group: int
    items: Array


@dataclass(frozen=True, eq=False)
class Look:
    """A cloud under one set of weights. Items are positions in the map's rows."""

    shown: Array  # the items that have a dot
    batches: list[Batch]  # small dots first
    marked: Array  # the items that get a speck
    density: Array | None  # an RGBA picture
    weight: Array | None


def _cells_along(values: Array, low: float, span: float) -> Array:
    return ((values - low) / span * (DENSITY_CELLS - 1e-6)).astype(np.int64)


def _group_colours(row_map: RowMap) -> Sequence[str]:
    if row_map.groups_are_ordered:
        return theme.RAMP
    return [theme.series_colour(group).name() for group in range(len(row_map.group_names))]


class Cloud:
    def __init__(self, row_map: RowMap) -> None:
        self.map = row_map
        self.x = row_map.across.values
        self.y = row_map.up.values
        self.colours = _group_colours(row_map)
        self.bounds = Bounds(
            left=float(self.x.min()),
            bottom=float(self.y.min()),
            width=float(np.ptp(self.x)) or 1.0,
            height=float(np.ptp(self.y)) or 1.0,
        )
        self._group_count = len(row_map.group_names)
        self._bins = self._density_bins() if len(self.x) > DOT_ROWS else None

    def named_colours(self) -> list[tuple[str, str]]:
        """The name and the colour of each group that has a name."""
        pairs = zip(self.map.group_names, self.colours, strict=True)
        return [(name, colour) for name, colour in pairs if name]

    def look(self, weight: Array | None = None, marked: Array | None = None) -> Look:
        """`weight` sizes each row's dot, and `marked` is a mask of the rows to speck."""
        density = None
        if self._bins is None:
            shown = np.arange(len(self.x))
        else:
            density = self._density(self._bins, weight)
            shown = np.arange(0)
            if weight is not None:
                shown = np.argpartition(-weight, HEAVIEST_ROWS)[:HEAVIEST_ROWS]
        return Look(
            shown=shown,
            batches=self._batches(shown, weight),
            marked=shown[:0] if marked is None else shown[marked[shown]],
            density=density,
            weight=weight,
        )

    def sparse_look(self) -> Look:
        """A sample of the rows as small dots, for a thumbnail."""
        shown = np.arange(0, len(self.x), 1 + len(self.x) // THUMBNAIL_ROWS)
        batches = [batch._replace(size=THUMBNAIL_DOT) for batch in self._batches(shown, None)]
        return Look(shown=shown, batches=batches, marked=shown[:0], density=None, weight=None)

    def tinted(self, groups: Array, opacity: int) -> Array:
        """An RGBA picture of a grid of groups."""
        colours = [[*theme.rgb(colour), opacity] for colour in self.colours]
        return np.array(colours, dtype=np.uint8)[groups]

    def _density_bins(self) -> Array:
        """Each row's cell and group, as one number."""
        across = _cells_along(self.x, self.bounds.left, self.bounds.width)
        up = _cells_along(self.y, self.bounds.bottom, self.bounds.height)
        return (across * DENSITY_CELLS + up) * self._group_count + self.map.group

    def _density(self, bins: Array, weight: Array | None) -> Array:
        """Each cell mixes its groups' colours, and is the more opaque the more it holds."""
        mass = np.bincount(bins, weight, minlength=DENSITY_CELLS**2 * self._group_count)
        mass = mass.reshape(DENSITY_CELLS, DENSITY_CELLS, -1)
        total = mass.sum(axis=2, keepdims=True)
        colours = np.array([theme.rgb(colour) for colour in self.colours])
        mixed = mass @ colours / np.maximum(total, 1e-300)
        opacity = FAINTEST_CELL + (255 - FAINTEST_CELL) * np.log1p(total) / np.log1p(total.max())
        opacity[total == 0] = 0
        return np.concatenate([mixed, opacity], axis=2).astype(np.uint8)

    def _usual_size(self) -> float:
        if len(self.x) < FEW_ROWS:
            return 6.0
        return 4.0 if len(self.x) < SMOOTH_ROWS else 2.5

    def _batches(self, shown: Array, weight: Array | None) -> list[Batch]:
        """A dot's area follows its weight."""
        usual = self._usual_size()
        areas = np.ones(len(shown)) if weight is None else weight[shown]
        sizes = np.clip(usual * np.sqrt(areas), min(usual, SMALLEST_DOT) - 0.1, LARGEST_DOT)
        styles = sizes.round().astype(int) * self._group_count + self.map.group[shown]
        order = np.argsort(styles)
        distinct, starts = np.unique(styles[order], return_index=True)
        batches = []
        for style, part in zip(distinct.tolist(), np.split(order, starts[1:]), strict=False):
            size, group = divmod(style, self._group_count)
            batches.append(Batch(size=size, group=group, items=shown[part]))
        return batches
