"""A column's bars, twice: how many rows each holds, and the target among them."""

from __future__ import annotations

import html
import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent

from workbench.data.writing.tables import write_columns
from workbench.model.insight.data.explore.levels import Measure, TargetLevels
from workbench.model.insight.data.explore.profile import GAPS, Profile
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.plot import Colour, Plot
from workbench.ui.views.plots.ruler import Scale

HALF_BAR = 0.44
FEWEST_PLACES = 4  # so that a lone bar does not fill the plot
APART = 1.0  # places between a bar that is not on the axis and the one before it
HEADROOM = 0.08  # of the values' span
FIGURE_ROOM = 0.3
SIDE_ROOM = 0.07  # of the bars' span, for half of the last label
AXIS_PIXELS = 72  # the same in both plots, so that their bars line up
TICK_MARGIN = 12
KEY_PIXELS = 140
PALE = 0.35
QUARTERS = [(quarter / 4, f"{25 * quarter}%") for quarter in range(5)]
ALL_ROWS = "(all rows)"
HOW_TO_SELECT = "Click to select these rows; Ctrl+click adds them."


class ProfilePlot(Plot):
    """Categories lie one below the other, where their names fit. Other bars stand side by side.

    A place is a position along the bars, on which the first is centred at 0.
    """

    def __init__(self, name: str, saver: Saver) -> None:
        super().__init__(name, saver)
        self.profile: Profile | None = None
        self.places: Array = np.arange(0)
        self.bar_clicked: Callable[[int, bool], object] | None = None  # and whether Ctrl was held
        self.clicked = self._click_bar
        self._is_lying = False
        self._extra_ticks: list[tuple[float, str]] = []
        self._places_in_view = 1.0
        self._adds = False
        self.getAxis("bottom").setStyle(hideOverlappingLabels=False)  # else the last one is lost
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def _begin_bars(self, profile: Profile, *, title: str, measure: str, scale: Scale) -> None:
        self.profile = profile
        self._is_lying = profile.has_names
        self.places = np.arange(len(profile.bars), dtype=float)
        self._extra_ticks = []
        if profile.has_gaps:
            self.places[-1] += 0 if self._is_lying else APART
            self._extra_ticks.append((self.places[-1], GAPS))
        if title != self.title:
            self.zoom.reset()
        if self._is_lying:
            self.begin(measure, across_scale=scale, title=title)
        else:
            self.begin(profile.axis_title, measure, up_scale=scale, title=title)
        self.getAxis("left").setWidth(None if self._is_lying else AXIS_PIXELS)
        self._keep_clear_of_buttons(True)

    def _finish(self, low: float, high: float, *, figures: Sequence[str] = ()) -> None:
        """`low` and `high` are the values that must be in view. Lying bars show their `figures`."""
        last = max([*self.places, *(place for place, _ in self._extra_ticks)], default=0)
        end = max(last, FEWEST_PLACES - 1)
        span = high - low or abs(high) or 1
        start = low - HEADROOM * span if low else 0
        if self._is_lying:
            values = (start, high + (FIGURE_ROOM * span if figures else 0))
            self._add_figures(figures, at=values[1])
            self.box.setRange(xRange=values, yRange=(-end - 0.6, 0.6), padding=0)
        else:
            margin = max(0.6, SIDE_ROOM * end)
            values = (start, high + HEADROOM * span)
            self.box.setRange(xRange=(-margin, end + margin), yRange=values, padding=0)
            self._places_in_view = end + 2 * margin
        self._name_places()

    def _name_places(self) -> None:
        if self.profile is None:
            return
        if self._is_lying:
            ticks = [*self.profile.ticks, *self._extra_ticks]
            self.name_ticks("left", [(-place, name) for place, name in ticks])
        else:
            self.getAxis("bottom").setTicks([self._ticks_that_fit(self.profile)])

    def _ticks_that_fit(self, profile: Profile) -> list[tuple[float, str]]:
        pixels_per_place = max(1, self.width() - AXIS_PIXELS) / self._places_in_view

        def width_of(text: str) -> float:
            return (self.fontMetrics().horizontalAdvance(text) + TICK_MARGIN) / pixels_per_place

        stride = math.ceil(max((width_of(text) for _, text in profile.ticks), default=1))
        kept: list[tuple[float, str]] = []
        for place, text in [*self._extra_ticks, *profile.open_ticks, *profile.ticks[::stride]]:
            if all(2 * abs(place - at) >= width_of(text) + width_of(name) for at, name in kept):
                kept.append((place, text))
        return kept

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if "profile" in vars(self):  # pyqtgraph resizes while it is being built
            self._name_places()

    def _xy(self, places: Array, values: Array) -> tuple[Array, Array]:
        return (values, -places) if self._is_lying else (places, values)

    def _add_bars(
        self, places: Array, starts: Array, ends: Array, colours: Sequence[Colour]
    ) -> None:
        shown = np.flatnonzero(np.isfinite(ends) & (ends != starts))
        if not len(shown):
            return
        x0, y0 = self._xy(places[shown] - HALF_BAR, starts[shown])
        x1, y1 = self._xy(places[shown] + HALF_BAR, ends[shown])
        brushes = [QColor(colours[bar]) for bar in shown.tolist()]
        # The outline keeps a bar of a few rows in sight.
        pens = [pg.mkPen(theme.faded(brush, brush.alphaF() / 2)) for brush in brushes]
        self.addItem(pg.BarGraphItem(x0=x0, x1=x1, y0=y0, y1=y1, brushes=brushes, pens=pens))

    def _add_figures(self, texts: Sequence[str], *, at: float) -> None:
        """In a column that ends at that value."""
        for place, text in zip(self.places, texts, strict=False):
            figure = pg.TextItem(text, theme.colours.text, anchor=(1, 0.5))
            figure.setPos(at, -place)
            self.addItem(figure, ignoreBounds=True)

    def _bar_at(self, x: float, y: float) -> int | None:
        distances = np.abs(self.places - (-y if self._is_lying else x))
        return int(distances.argmin()) if distances.min(initial=1) <= 0.5 else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._adds = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        super().mouseReleaseEvent(event)

    def _click_bar(self, x: float, y: float) -> None:
        bar = self._bar_at(x, y)
        if bar is not None and self.bar_clicked:
            self.bar_clicked(bar, self._adds)

    def describe(self, x: float, y: float) -> str:
        bar = self._bar_at(x, y)
        if bar is None or self.profile is None:
            return ""
        return "\n".join([*self.profile.describe(bar), HOW_TO_SELECT])

    def save(self, path: Path) -> None:
        if path.suffix.lower() == ".csv" and self.profile is not None:
            self._saver.write_file(path, partial(write_columns, path, *self.profile.figures()))
        else:
            super().save(path)


class RowCountPlot(ProfilePlot):
    def __init__(self, saver: Saver) -> None:
        super().__init__("Rows by the chosen column", saver)
        self.selected: Array = np.arange(0)

    def show_counts(self, profile: Profile, selected: Array) -> None:
        """`selected` is how many of each bar's rows are."""
        self.selected = selected
        title = f"Rows by {profile.name}"
        self._begin_bars(profile, title=title, measure="Rows", scale=Scale.PLAIN)
        colours = [theme.SERIES[0]] * len(profile.bars)
        if profile.has_gaps:
            colours[-1] = theme.colours.faint
        strength = PALE if selected.any() else 0.85
        zeros = np.zeros(len(colours))
        self._add_bars(
            self.places, zeros, profile.counts, [theme.faded(each, strength) for each in colours]
        )
        self._add_bars(self.places, zeros, selected, [theme.colours.accent] * len(colours))
        figures = [f"{count:,}" for count in profile.counts]
        self._finish(0, profile.counts.max(initial=0), figures=figures)

    def describe(self, x: float, y: float) -> str:
        text = super().describe(x, y)
        bar = self._bar_at(x, y)
        if bar is None or not self.selected[bar]:
            return text
        return text.replace(HOW_TO_SELECT, f"{self.selected[bar]:,} selected\n{HOW_TO_SELECT}")

    def slide_note(self) -> str:
        return "The dark part of a bar is its selected rows." if self.selected.any() else ""


class TargetLevelPlot(ProfilePlot):
    def __init__(self, saver: Saver) -> None:
        super().__init__("The target by the chosen column", saver)
        self.note = ""

    def show_levels(self, profile: Profile, levels: TargetLevels) -> None:
        self._begin_bars(
            profile,
            title=f"{levels.title}, by {profile.name}",
            measure="Share of rows" if levels.measure is Measure.SHARES else levels.series[0],
            scale=Scale.PERCENT if levels.are_shares else Scale.PLAIN,
        )
        if levels.measure is Measure.SHARES:
            self.note = "Pale: few rows."
            self._stack_classes(levels)
        else:
            self.note = (
                f"Dashed: all rows, {levels.show(levels.overall[0])}. "
                "Whiskers: 95% intervals. Pale: few rows."
            )
            self._mark_levels(levels)

    def caption(self) -> str:
        """As rich text: the classes' colours, if there are several, and how to read the plot."""
        levels = self.profile.levels if self.profile else None
        names = levels.series if levels and levels.measure is Measure.SHARES else []
        keys = [
            f'<font color="{theme.series_colour(position).name()}">■</font>&nbsp;'
            f"{html.escape(self._shortened(name))}"
            for position, name in enumerate(names)
        ]
        return " &nbsp;".join([*keys, html.escape(self.note)])

    def _shortened(self, name: str) -> str:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, KEY_PIXELS)
        return short.replace(" ", "\N{NO-BREAK SPACE}")

    @staticmethod
    def _colours(colour: Colour, levels: TargetLevels) -> list[QColor]:
        return [theme.faded(colour, PALE if is_unsure else 1) for is_unsure in levels.is_unsure]

    def _stack_classes(self, levels: TargetLevels) -> None:
        apart = 0.3 if self._is_lying else 2 * SIDE_ROOM * len(self.places)
        overall_place = self.places.max(initial=0) + 1 + apart
        self._extra_ticks.append((overall_place, ALL_ROWS))
        places = np.append(self.places, overall_place)
        shares = np.column_stack([levels.values, levels.overall])
        ends = shares.cumsum(axis=0)
        for position, name in enumerate(levels.series):
            colour = theme.series_colour(position)
            colours = [*self._colours(colour, levels), colour]
            self._add_bars(places, ends[position] - shares[position], ends[position], colours)
            self.colour_key(name, colour, square=True)
        self.legend.hide()  # it would cover bars, so the keys go in `caption`
        self._finish(0, 1)

    def _mark_levels(self, levels: TargetLevels) -> None:
        values = levels.values[0]
        low, high = levels.extent()
        known = np.flatnonzero(np.isfinite(values))
        colours = self._colours(theme.SERIES[1], levels)
        if levels.measure is not Measure.MEAN:
            self._add_bars(self.places, np.zeros(len(values)), values, colours)
        ends = np.column_stack([levels.low[0], levels.high[0]])[known].ravel()
        if self._is_lying:  # the figures stand beyond
            ends = ends.clip(max=high)
        x, y = self._xy(self.places[known].repeat(2), ends)
        self.addItem(pg.PlotCurveItem(x, y, connect="pairs", pen=pg.mkPen(theme.colours.muted)))
        if levels.measure is Measure.MEAN:  # its axis need not start at 0, so bars would mislead
            self._add_dots(values, colours, low=low, high=high)
        dashes = pg.mkPen(theme.colours.text, style=Qt.PenStyle.DashLine)
        overall = pg.InfiniteLine(levels.overall[0], angle=90 if self._is_lying else 0, pen=dashes)
        self.addItem(overall, ignoreBounds=True)
        figures = [levels.show(value) if np.isfinite(value) else "" for value in values]
        self._finish(low, high, figures=figures)
        if self._is_lying and levels.are_shares and high * (1 + FIGURE_ROOM) > 1:
            self.getAxis("bottom").setTicks([QUARTERS])  # the room for figures has no 120%

    def _add_dots(self, values: Array, colours: list[QColor], *, low: float, high: float) -> None:
        """One that is off the axis is an arrowhead at its end."""
        known = np.flatnonzero(np.isfinite(values))
        above, below = ("t2", "t3") if self._is_lying else ("t1", "t")  # as pyqtgraph names them
        symbols = np.select([values > high, values < low], [above, below], "o")[known].tolist()
        x, y = self._xy(self.places[known], values[known].clip(low, high))
        brushes = [colours[bar] for bar in known]
        self.addItem(pg.ScatterPlotItem(x, y, size=10, symbol=symbols, brush=brushes, pen=None))

    def slide_note(self) -> str:
        return self.note
