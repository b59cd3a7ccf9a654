"""A plot with labelled axes, a legend, a hover read-out, and saving as PNG, SVG or CSV."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import partial
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QGraphicsPathItem

from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots import saving, slide
from workbench.ui.views.plots.canvas import Canvas
from workbench.ui.views.plots.ruler import Ruler, Scale
from workbench.ui.views.plots.saving import AxisLabel, Series
from workbench.ui.views.plots.sketch import Mark
from workbench.ui.views.plots.slide import Key

MOST_POINTS = 700  # a longer line is thinned for drawing, though it is saved whole
LONGEST_TITLE = 60
LONGEST_KEY = 30

Colour = str | QColor
Numbers = Array | Sequence[float]


class Corner(Enum):
    """Where the legend stands: the plot's corner, and the offset from it in pixels."""

    TOP_RIGHT = (1, 0), (-4, 27)  # beneath the buttons
    TOP_LEFT = (0, 0), (4, 4)
    BOTTOM_RIGHT = (1, 1), (-4, -4)
    BOTTOM_LEFT = (0, 1), (2, -2)


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _thinned(values: Array) -> Array:
    return values[:: 1 + len(values) // MOST_POINTS]


def dot_sample(colour: Colour, *, square: bool = False) -> pg.ScatterPlotItem:
    return pg.ScatterPlotItem(
        brush=QColor(colour), pen=None, symbol="s" if square else "o", size=9 if square else 8
    )


def _themed_ruler(side: str) -> Ruler:
    ruler = Ruler(side)
    ruler.setPen(pg.mkPen(theme.colours.border))
    ruler.setTextPen(pg.mkPen(theme.colours.muted))
    ruler.setStyle(maxTickLevel=1, tickLength=0, tickTextOffset=4)
    ruler.enableAutoSIPrefix(False)
    return ruler


class Plot(Canvas):
    """Call `begin`, then add lines, points, bands or bars. What has a name gets a key."""

    def __init__(self, name: str, saver: Saver) -> None:
        colours = theme.colours
        rulers = {side: _themed_ruler(side) for side in ("left", "bottom")}
        super().__init__(name, saver, rulers)
        self._rulers = rulers
        self._keys: list[Key] = []
        self.series: list[Series] = []
        self.across = AxisLabel("")
        self.up = AxisLabel("")

        self.setAntialiasing(True)
        self.setMinimumSize(120, 110)
        self.box.setBorder(pg.mkPen(colours.border))
        for ruler in rulers.values():
            self.plotItem.widthChanged.connect(ruler.fit_names)
        self.legend = self.plotItem.addLegend(
            offset=(-4, 4),
            labelTextColor=colours.text,
            brush=theme.faded(colours.card, 0.8),
            verSpacing=-6,
        )

    def begin(
        self,
        across: str = "",
        up: str = "",
        *,
        legend: Corner = Corner.TOP_RIGHT,
        across_scale: Scale = Scale.PLAIN,
        up_scale: Scale = Scale.PLAIN,
        title: str = "",
    ) -> None:
        """Clear the plot for new content. `title` heads its slide, in place of its name."""
        self.title = title
        if (AxisLabel(across, across_scale), AxisLabel(up, up_scale)) == (self.across, self.up):
            self.zoom.suspend()
        else:
            self.zoom.reset()
        self._clear_content()
        corner, offset = legend.value
        self.legend.anchor(corner, corner, offset)
        self.across = AxisLabel(across, across_scale)
        self.up = AxisLabel(up, up_scale)
        self._label("bottom", self.across)
        self._label("left", self.up)
        self.box.enableAutoRange()

    def _clear_content(self) -> None:
        self.plotItem.clear()
        self.legend.clear()
        self.legend.hide()
        self._keys = []
        self.series = []

    def _label(self, side: str, label: AxisLabel) -> None:
        ruler = self._rulers[side]
        ruler.setLabel(
            html.escape(_shortened(label.title, LONGEST_TITLE)), color=theme.colours.muted
        )
        ruler.showLabel(bool(label.title))
        ruler.number_scale = label.scale
        ruler.show_names(None)

    def name_ticks(self, side: str, ticks: Iterable[tuple[float, str]]) -> None:
        self._rulers[side].show_names(list(ticks))
        if side == "left":  # as bars are, of which the first is often the longest
            self._keep_clear_of_buttons(True)

    def _add_key(self, name: str, sample: pg.GraphicsObject) -> None:
        self._keys.append(Key(name, sample))
        self.legend.addItem(sample, html.escape(_shortened(name, LONGEST_KEY)))
        self.legend.show()

    def colour_key(self, name: str, colour: Colour, *, square: bool = False) -> None:
        """A key for something that is neither a line nor points."""
        self._add_key(name, dot_sample(colour, square=square))

    def _add_series(self, item: pg.GraphicsObject, name: str, x: Array, y: Array) -> None:
        self.addItem(item)
        self.series.append(Series(name or self.up.title, x, y))
        if name:
            self._add_key(name, item)

    def line(
        self,
        x: Numbers,
        y: Numbers,
        colour: Colour,
        name: str = "",
        *,
        dashed: bool = False,
        dots: bool = False,
    ) -> None:
        x = np.asarray(x, dtype=float)
        y = np.asarray(y, dtype=float)
        if not np.isfinite(y).any():
            return
        if dashed:
            pen = pg.mkPen(colour, width=1, style=Qt.PenStyle.DashLine)
        else:
            pen = pg.mkPen(colour, width=1.8)
        curve = pg.PlotCurveItem(
            _thinned(x), _thinned(y), pen=pen, antialias=True, connect="finite"
        )
        self._add_series(curve, name, x, y)
        if dots or len(x) == 1:
            self.addItem(pg.ScatterPlotItem(x, y, size=7, brush=QColor(colour), pen=None))

    def points(
        self, x: Numbers, y: Numbers, colour: Colour, name: str = "", *, size: float = 8
    ) -> None:
        x = np.asarray(x, dtype=float)
        y = np.asarray(y, dtype=float)
        item = pg.ScatterPlotItem(x, y, size=size, brush=QColor(colour), pen=None)
        self._add_series(item, name, x, y)

    def band(self, x: Array, low: Array, high: Array, colour: Colour, name: str) -> None:
        if not (np.isfinite(low).all() and np.isfinite(high).all()):
            return
        there_and_back = np.append(_thinned(x), _thinned(x)[::-1]).astype(float)
        edge = np.append(_thinned(low), _thinned(high)[::-1])
        shape = QGraphicsPathItem(pg.arrayToQPath(there_and_back, edge))
        shape.setBrush(theme.faded(colour, 0.17))
        shape.setPen(pg.mkPen(None))
        self.addItem(shape)
        self.series.append(Series(f"{name}, low", x, low))
        self.series.append(Series(f"{name}, high", x, high))

    def heat_map(self, values: Array, *, levels: tuple[float, float], area: QRectF) -> None:
        """`values` is across × up. `levels` are those at the two ends of the theme's ramp."""
        picture = pg.ImageItem(values, levels=levels, rect=area)
        picture.setColorMap(pg.ColorMap(None, list(theme.RAMP)))
        self.addItem(picture)

    def marker(self, x: float) -> pg.InfiniteLine:
        line = pg.InfiniteLine(x, pen=pg.mkPen(theme.colours.text, width=1))
        self.addItem(line, ignoreBounds=True)
        return line

    def all_series(self) -> list[Series]:
        """What a CSV of the plot holds."""
        return self.series

    def reset_zoom(self) -> None:
        """Frame the whole content."""
        self.box.enableAutoRange()

    def pixel_distances(self, xs: Array, ys: Array, x: float, y: float) -> Array:
        width, height = self.box.viewPixelSize()
        return np.nan_to_num(np.hypot((xs - x) / width, (ys - y) / height), nan=np.inf)

    def describe(self, x: float, y: float) -> str:
        """The hover text: the nearest point of any series."""
        candidates = []
        for series in self.series:
            if len(series.x):
                distances = self.pixel_distances(series.x, series.y, x, y)
                nearest = distances.argmin()
                point = (series.x[nearest], series.y[nearest])
                candidates.append((distances[nearest], series.name, point))
        if not candidates:
            return ""
        _, name, (x, y) = min(candidates)
        lines = []
        if name not in (self.across.title, self.up.title):
            lines.append(name)
        if self.across.title:
            lines.append(f"{self.across.title}: {self._rulers['bottom'].show_number(x)}")
        if self.up.title:
            lines.append(f"{self.up.title}: {self._rulers['left'].show_number(y)}")
        return "\n".join(lines)

    def slide_keys(self) -> list[Key]:
        return self._keys

    def slide_note(self) -> str:
        """What a reader needs who cannot see the window around the plot."""
        return ""

    def _sketch(self) -> list[Mark]:
        note = self.slide_note()
        return slide.sketch_slide(self, title=self.heading, note=note, keys=self.slide_keys())

    def copy_picture(self) -> None:
        QApplication.clipboard().setImage(slide.image_of(self._sketch()))

    def save(self, path: Path) -> None:
        """The content is taken here, on the GUI thread, and written in the background."""
        suffix = path.suffix.lower()
        if suffix == ".csv":
            series = self.all_series()
            write = partial(saving.write_series, path, series, across=self.across, up=self.up)
        elif suffix == ".svg":
            write = partial(saving.write_svg, path, self._sketch(), title=self.heading)
        else:
            write = partial(saving.write_png, path, self._sketch())
        self._saver.write_file(path, write)
