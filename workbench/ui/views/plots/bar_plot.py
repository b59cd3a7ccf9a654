"""A chart of horizontal bars, each with its figure and perhaps an interval."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QPen

from workbench.runtime.figures import show_number
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.plot import Colour, Plot
from workbench.ui.views.plots.saving import Series

FEWEST_BAR_PLACES = 4  # so that a lone bar does not fill the plot
BAR_HEIGHT = 0.62
WHISKER_HEIGHT = 0.22
ROOM_FOR_FIGURES = 0.16  # of the bars' span


class Bar(NamedTuple):
    name: str
    value: float
    colour: Colour = theme.SERIES[0]
    interval: tuple[float, float] | None = None
    hint: str = ""  # more for the tooltip

    @property
    def ends(self) -> list[float]:
        return [end for end in (self.value, *(self.interval or ())) if math.isfinite(end)]


class BarPlot(Plot):
    """Call `begin`, then `show_bars`. The first bar is on top, at y = 0, the next at y = −1."""

    def __init__(self, name: str, saver: Saver) -> None:
        super().__init__(name, saver)
        self.shown: Sequence[Bar] = ()
        self.bar_clicked: Callable[[int], object] | None = None  # gets the bar's position
        self.clicked = self._click_bar
        self._show: Callable[[float], str] = show_number

    def _clear_content(self) -> None:
        super()._clear_content()
        self.shown = ()

    def show_bars(
        self,
        bars: Sequence[Bar],
        *,
        show: Callable[[float], str] = show_number,
        as_dots: bool = False,
    ) -> None:
        """Bars start at 0. Dots need not, and so suit scores that lie close together."""
        self.shown = bars
        self._show = show
        for position, bar in enumerate(bars):
            if math.isfinite(bar.value):
                self._add_bar(bar, place=-position, as_dot=as_dots)
        self.name_ticks("left", [(-position, bar.name) for position, bar in enumerate(bars)])
        ends = [end for bar in bars for end in bar.ends]
        self._frame(ends if as_dots else [0, *ends])

    def _add_bar(self, bar: Bar, *, place: float, as_dot: bool) -> None:
        colour = QColor(bar.colour)
        self.series.append(Series(bar.name, np.array([bar.value]), np.array([place])))
        if as_dot:
            self.addItem(pg.ScatterPlotItem([bar.value], [place], size=12, brush=colour, pen=None))
        else:
            shape = pg.BarGraphItem(
                x0=0,
                y=[place],
                height=BAR_HEIGHT,
                width=[bar.value],
                brush=colour,
                pen=(0, 0, 0, 0),
            )
            self.addItem(shape)
        if bar.interval is not None and np.isfinite(bar.interval).all():
            pen = pg.mkPen(colour, width=2) if as_dot else pg.mkPen(theme.colours.text)
            self._add_interval(bar.name, bar.interval, place=place, pen=pen)
        figure = pg.TextItem(f"  {self._show(bar.value)}", theme.colours.text, anchor=(0, 0.5))
        figure.setPos(max(bar.ends) if as_dot else max(0, *bar.ends), place)
        self.addItem(figure, ignoreBounds=True)

    def _add_interval(
        self, name: str, interval: tuple[float, float], *, place: float, pen: QPen
    ) -> None:
        low, high = interval
        places = np.array([place])
        whisker = pg.ErrorBarItem(
            x=np.array([low]), y=places, left=0, right=high - low, pen=pen, beam=WHISKER_HEIGHT
        )
        self.addItem(whisker)
        self.series.append(Series(f"{name}, low", np.array([low]), places))
        self.series.append(Series(f"{name}, high", np.array([high]), places))

    def _frame(self, ends: list[float]) -> None:
        low = min(ends, default=0)
        high = max(ends, default=0)
        span = high - low or abs(high) or 1
        left = low - 0.04 * span if low else 0
        bottom = 0.4 - max(len(self.shown), FEWEST_BAR_PLACES)
        across = (left, high + ROOM_FOR_FIGURES * span)
        self.box.setRange(xRange=across, yRange=(bottom, 0.6), padding=0)

    def _position_at(self, y: float) -> int | None:
        position = round(-y)
        return position if 0 <= position < len(self.shown) else None

    def _click_bar(self, _x: float, y: float) -> None:
        position = self._position_at(y)
        if self.bar_clicked and position is not None:
            self.bar_clicked(position)

    def describe(self, x: float, y: float) -> str:
        if not self.shown:  # without bars it is an ordinary plot
            return super().describe(x, y)
        position = self._position_at(y)
        if position is None:
            return ""
        bar = self.shown[position]
        figure = self._show(bar.value)
        if bar.interval is not None:
            low, high = bar.interval
            figure += f" ({self._show(low)} to {self._show(high)})"
        return "\n".join(line for line in (bar.name, figure, bar.hint) if line)
