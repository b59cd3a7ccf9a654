"""A waterfall: from a typical row's answer, by one cell after another, to this row's."""

from __future__ import annotations

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from workbench.model.reasons.waterfall import Waterfall, WaterfallStep
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.bar_plot import BAR_HEIGHT
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.plots.saving import Series

RAISES = theme.SERIES[1]
LOWERS = theme.SERIES[0]
FEWEST_PLACES = 7  # so that a few bars do not fill the plot
ROOM_FOR_FIGURES = 0.45  # of the bars' span
CHANCE_TICKS = [(percent / 100, f"{percent}%") for percent in range(0, 101, 10)]


class WaterfallPlot(Plot):
    """The base is on top, at y = 0, the first step at y = −1, and the prediction last."""

    def __init__(self, name: str, saver: Saver) -> None:
        super().__init__(name, saver)
        self.shown: list[WaterfallStep] = []

    def show_waterfall(self, waterfall: Waterfall | None, *, title: str = "") -> None:
        self.shown = []
        self.zoom.reset()  # another row's bars lie elsewhere
        if waterfall is None:
            self.begin()
            for side in ("left", "bottom"):
                self.name_ticks(side, [])
            return
        scale = Scale.PERCENT if waterfall.is_chance else Scale.PLAIN
        self.begin(waterfall.outcome, across_scale=scale, title=title)
        self.shown = [waterfall.base, *waterfall.steps, waterfall.prediction]
        places = -np.arange(len(self.shown))
        self._join(places)
        self._add_bars(waterfall.steps, places[1:-1])
        ends = [waterfall.base.end, waterfall.prediction.end]
        colour = QColor(theme.colours.text)
        self.addItem(pg.ScatterPlotItem(ends, places[[0, -1]], size=11, brush=colour, pen=None))
        for place, step in zip(places, self.shown, strict=True):
            figure = pg.TextItem(f"  {step.figure}", colour, anchor=(0, 0.5))
            figure.setPos(max(step.start, step.end), place)
            self.addItem(figure, ignoreBounds=True)
            self.series.append(Series(step.name, np.array([step.end]), np.array([place])))
        self.name_ticks("left", zip(places, (step.name for step in self.shown), strict=True))
        self._frame()
        if waterfall.is_chance and self.box.viewRect().right() > 1:  # the room for the figures
            self.name_ticks("bottom", CHANCE_TICKS)

    def _join(self, places: Array) -> None:
        """A thin line from where each step ends down to the next."""
        x = np.repeat([step.end for step in self.shown[:-1]], 2)
        y = np.column_stack([places[:-1], places[1:]]).ravel()
        self.addItem(pg.PlotCurveItem(x, y, pen=pg.mkPen(theme.colours.faint), connect="pairs"))

    def _add_bars(self, steps: tuple[WaterfallStep, ...], places: Array) -> None:
        for place, step in zip(places, steps, strict=True):
            bar = pg.BarGraphItem(
                x0=[min(step.start, step.end)],
                x1=[max(step.start, step.end)],
                y=[place],
                height=BAR_HEIGHT,
                brush=QColor(RAISES if step.end > step.start else LOWERS),
                pen=(0, 0, 0, 0),
            )
            self.addItem(bar)

    def _frame(self) -> None:
        low = min(step.end for step in self.shown)
        high = max(step.end for step in self.shown)
        span = high - low or abs(high) or 1
        across = (low - 0.04 * span, high + ROOM_FOR_FIGURES * span)
        bottom = 0.4 - max(len(self.shown), FEWEST_PLACES)
        self.box.setRange(xRange=across, yRange=(bottom, 0.6), padding=0)

    def describe(self, x: float, y: float) -> str:
        position = round(-y)
        if not 0 <= position < len(self.shown):
            return ""
        step = self.shown[position]
        return f"{step.name}\n{step.figure}"
