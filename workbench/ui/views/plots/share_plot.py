"""A pair of bars for each part of a table: its share of the rows, and its share of the weight."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from workbench.model.insight.weights.shares import Share, Shares, percent
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.plots.saving import Series

FEWEST_LANES = 3  # so that a lone pair does not fill the plot
LEGEND_SHARE = 0.115  # of the height, kept free beneath the bars
AXIS_STEP = 0.1  # the axis ends at a multiple, so that it seldom jumps while rounds play
FIGURE_ROOM = 1.3  # the axis, as a multiple of the longest bar
THICKEST_BAR = 30
MARGIN = 6
CENTRED = Qt.AlignmentFlag.AlignVCenter


def _weight_colour(part: Share) -> QColor:
    return theme.faded(theme.colours.accent, 0.45 if part.is_remainder else 1)


def _rows_colour() -> QColor:
    return theme.faded(theme.colours.faint, 0.6)


class _Lanes(pg.GraphicsObject):
    """One item paints them all, since an item for each bar and figure is too slow to scrub."""

    def __init__(self, *, has_names: bool) -> None:
        super().__init__()
        self.parts: Sequence[Share] = ()
        self.area = QRectF()
        self.picked: str | None = None
        self._has_names = has_names

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, *_: object) -> None:
        # Text is sized in pixels, so the lanes are placed here and not by the painter.
        transform = painter.transform()
        painter.resetTransform()
        for position, part in enumerate(self.parts):
            lane = transform.mapRect(QRectF(0, -position - 0.5, self.area.width(), 1))
            if part.name == self.picked:
                painter.fillRect(lane, QColor(theme.colours.tint))
            self._paint_lane(painter, part, lane)

    def _paint_lane(self, painter: QPainter, part: Share, lane: QRectF) -> None:
        line_height = painter.fontMetrics().height()
        name_height = line_height + 2 if self._has_names else 0
        thickness = min(THICKEST_BAR, 0.4 * (lane.height() - name_height))
        top = lane.center().y() - thickness + name_height / 2
        pixels_per_share = lane.width() / self.area.width()
        rows_bar = QRectF(lane.left(), top, part.of_rows * pixels_per_share, thickness)
        weight_bar = rows_bar.translated(0, thickness)
        weight_bar.setWidth(part.of_weight * pixels_per_share)
        painter.fillRect(rows_bar, _rows_colour())
        painter.fillRect(weight_bar, _weight_colour(part))
        if self._has_names:
            room = QRectF(lane.left(), top - name_height, lane.width(), name_height)
            _write_name(painter, part, room.adjusted(MARGIN, 0, -MARGIN, 0))
        painter.setPen(QColor(theme.colours.text))
        if thickness >= 0.85 * line_height:
            _write_beside(painter, rows_bar, f"{percent(part.of_rows)} of rows", lane)
            _write_beside(painter, weight_bar, f"{percent(part.of_weight)} of weight", lane)
        elif lane.height() >= painter.fontMetrics().capHeight() + 3:
            figures = f"{percent(part.of_rows)} → {percent(part.of_weight)}"
            _write_beside(painter, rows_bar.united(weight_bar), figures, lane)


def _write_name(painter: QPainter, part: Share, room: QRectF) -> None:
    painter.save()
    font = painter.font()
    font.setWeight(QFont.Weight.Normal if part.is_remainder else QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.setPen(QColor(theme.colours.muted if part.is_remainder else theme.colours.text))
    elide = Qt.TextElideMode.ElideMiddle
    name = painter.fontMetrics().elidedText(part.name, elide, int(room.width()))
    painter.drawText(room, CENTRED | Qt.TextFlag.TextSingleLine, name)
    painter.restore()


def _write_beside(painter: QPainter, bar: QRectF, text: str, lane: QRectF) -> None:
    """On a patch of its own over the bar's end, if there is no room beyond."""
    metrics = painter.fontMetrics()
    width = metrics.horizontalAdvance(text) + 2 * MARGIN
    room = QRectF(bar.right(), 0, width, metrics.height())
    room.moveTop(bar.center().y() - room.height() / 2)
    if room.right() > lane.right():
        room.moveRight(min(bar.right(), lane.right()) - MARGIN)
        painter.fillRect(room, theme.faded(theme.colours.card, 0.85))
    painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)


class SharePlot(Plot):
    """Long names stand above their bars, and short ones on the axis. The first part is on top."""

    def __init__(self, name: str, saver: Saver, *, has_long_names: bool) -> None:
        super().__init__(name, saver)
        self.part_clicked: Callable[[Share], object] | None = None
        self.clicked = self._click_part
        self._has_long_names = has_long_names
        self._lanes = _Lanes(has_names=has_long_names)
        self._named: tuple[str, list[str]] | None = None
        self.legend.setColumnCount(2)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def parts(self) -> Sequence[Share]:
        return self._lanes.parts

    def show_shares(self, shares: Shares) -> None:
        names = [] if self._has_long_names else [part.name for part in shares.parts]
        if self._named != (shares.title, names):
            self._named = (shares.title, names)
            self._begin_lanes(shares.title, names)
        self._lanes.parts = shares.parts
        longest = max(max(part.of_rows, part.of_weight) for part in shares.parts)
        width = min(1, AXIS_STEP * math.ceil(FIGURE_ROOM * longest / AXIS_STEP))
        lanes = max(len(shares.parts), FEWEST_LANES)
        height = lanes / (1 - LEGEND_SHARE)
        area = QRectF(0, 0.5 - height, width, height)
        if area != self._lanes.area:
            self._lanes.prepareGeometryChange()
            self._lanes.area = area
            self.reset_zoom()
        self._lanes.update()

    def _begin_lanes(self, title: str, names: list[str]) -> None:
        self.begin("Share", legend=Corner.BOTTOM_RIGHT, across_scale=Scale.PERCENT, title=title)
        self.colour_key("Share of rows", _rows_colour(), square=True)
        self.colour_key("Share of weight", theme.colours.accent, square=True)
        ticks = [(-position, name) for position, name in enumerate(names)]
        self.name_ticks("left", ticks)
        self.addItem(self._lanes, ignoreBounds=True)
        self._lanes.prepareGeometryChange()
        self._lanes.area = QRectF()

    def mark(self, name: str) -> None:
        """Tint the part of that name, whenever it is on show."""
        self._lanes.picked = name
        self._lanes.update()

    def unmark(self) -> None:
        self._lanes.picked = None
        self._lanes.update()

    def reset_zoom(self) -> None:
        if not self._lanes.area.isEmpty():
            self.box.setRange(self._lanes.area, padding=0)

    def all_series(self) -> list[Series]:
        series = []
        for position, part in enumerate(self.parts):
            place = np.array([-position])
            series.append(Series(f"{part.name}: rows", np.array([part.of_rows]), place))
            series.append(Series(f"{part.name}: weight", np.array([part.of_weight]), place))
        return series

    def describe(self, _x: float, y: float) -> str:
        part = self._part_at(y)
        return f"{part.name}\n{part.figures}\nClick to select these rows." if part else ""

    def _part_at(self, y: float) -> Share | None:
        position = round(-y)
        return self.parts[position] if 0 <= position < len(self.parts) else None

    def _click_part(self, _x: float, y: float) -> None:
        part = self._part_at(y)
        if part and self.part_clicked:
            self.part_clicked(part)
