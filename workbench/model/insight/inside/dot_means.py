"""A curve through what the rows themselves are answered.

With the other columns held still, a model's curve over one column may pass far from the dots,
each of which has its own values. The mean answer of the dots at each place passes through them.
"""

from __future__ import annotations

import numpy as np

from workbench.model.insight.inside.plane import Plane
from workbench.runtime.answer import Array

BANDS = 30  # of equally many rows


class DotMeans:
    """For these dataset rows, along a plane that is a curve."""

    def __init__(self, plane: Plane, rows: Array) -> None:
        side = plane.across
        places = side.axis.values[rows]
        self._middles = side.middles
        self._lane_of_cell = side.value_of_cell if len(side.values) <= BANDS else None
        if self._lane_of_cell is None:
            bands = np.searchsorted(np.quantile(places, np.arange(1, BANDS) / BANDS), places)
        else:
            bands = self._lane_of_cell[np.searchsorted(self._middles[:-1], places)]
        self._bands, self._band_of_row = np.unique(bands, return_inverse=True)
        self._centres = self._by_band(places)

    def _by_band(self, values: Array) -> Array:
        return np.bincount(self._band_of_row, values) / np.bincount(self._band_of_row)

    def curve(self, answers: Array) -> Array:
        """From a number for each row, to one for each cell across. NaN where no row stands."""
        means = self._by_band(answers)
        if self._lane_of_cell is None:
            return np.interp(self._middles, self._centres, means, left=np.nan, right=np.nan)
        by_lane = np.full(self._lane_of_cell.max() + 1, np.nan)
        by_lane[self._bands] = means
        return by_lane[self._lane_of_cell]
