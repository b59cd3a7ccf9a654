"""Shares before and after, as a pair of horizontal bars for each name."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from workbench.model.drift.findings import Band
from workbench.model.drift.shares import show_share
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.plot import Colour, Corner, Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.plots.saving import Series

BAR_HEIGHT = 0.4
FEWEST_PLACES = 5  # so that a lone pair does not fill the plot
ROOM_FOR_FIGURES = 1.2  # times the longest bar
PLACES_PER_LEGEND = 7  # it stands beneath the last pair, and needs about this part of the height
BEFORE = "In training"
AFTER = "In this file"


class PairedBars(Plot):
    def __init__(self, name: str, saver: Saver) -> None:
        super().__init__(name, saver)
        self.bands: Sequence[Band] = ()

    def show_bands(self, bands: Sequence[Band], *, title: str, measure: str) -> None:
        self.begin(
            "Share of rows",
            measure,
            legend=Corner.BOTTOM_RIGHT,
            across_scale=Scale.PERCENT,
            title=title,
        )
        self.bands = bands
        before = np.array([band.before for band in bands])
        after = np.array([band.after for band in bands])
        self._add_bars(
            BEFORE, before, theme.faded(theme.colours.muted, 0.45), offset=BAR_HEIGHT / 2
        )
        self._add_bars(AFTER, after, theme.SERIES[0], offset=-BAR_HEIGHT / 2)
        self.name_ticks("left", [(-position, band.name) for position, band in enumerate(bands)])
        longest = max(*before, *after)
        n_places = max(len(bands) * (1 + 1 / PLACES_PER_LEGEND), FEWEST_PLACES)
        across = (0, ROOM_FOR_FIGURES * longest)
        self.box.setRange(xRange=across, yRange=(0.4 - n_places, 0.6), padding=0)

    def _add_bars(self, name: str, shares: Array, colour: Colour, *, offset: float) -> None:
        places = -np.arange(len(shares))
        bars = pg.BarGraphItem(
            x0=0,
            y=places + offset,
            height=BAR_HEIGHT,
            width=shares,
            brush=QColor(colour),
            pen=(0, 0, 0, 0),
        )
        self.addItem(bars)
        self.series.append(Series(name, shares, places))
        self.colour_key(name, colour, square=True)
        for share, place in zip(shares, places, strict=True):
            figure = pg.TextItem(f" {show_share(share)}", theme.colours.text, anchor=(0, 0.5))
            figure.setPos(share, place + offset)
            self.addItem(figure, ignoreBounds=True)

    def describe(self, _x: float, y: float) -> str:
        position = round(-y)
        if not 0 <= position < len(self.bands):
            return ""
        band = self.bands[position]
        return (
            f"{band.name}\n{BEFORE}: {show_share(band.before)}\n{AFTER}: {show_share(band.after)}"
        )
