"""The confusion matrix as a picture that always fits. Zooming in brings out names and counts."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QPainter

from workbench.model.insight.results.confusion_cells import Confusion
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_short, show_total
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.overlay import CENTRE, RIGHT, Overlay, write
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.saving import AxisLabel, Series

RIGHT_COLOUR = theme.SERIES[0]
WRONG_COLOUR = theme.SERIES[5]
STRONGEST = 0.55  # of a full colour, so that text stays legible on it
RARE_BOOST = 0.4  # a power of the share, which keeps a rare mistake visible

LEFT_SHARE = 0.28  # of the plot's width, at most, for names
SLANTED_SHARE = 0.3  # of its height, at most, for a slanted name's length
LEVEL_NAME_WIDTH = 110  # in a column this wide, even a shortened name can be told
SLANT_DEGREES = 40
TITLE_ROOM = 24
GAP = 4
SMALLEST_TEXT = 9  # pixels
ROOMY_CELL = 60  # from this height, a cell has its share too, and larger text
LARGE_TEXT = 17


def _picture(shares: Array) -> Array:
    """RGBA, as predicted × actual."""
    picture = np.empty((*shares.shape, 4), dtype=np.uint8)
    n_actual, n_predicted = shares.shape
    is_right = np.eye(n_actual, n_predicted, dtype=bool)[..., None]
    picture[..., :3] = np.where(is_right, theme.rgb(RIGHT_COLOUR), theme.rgb(WRONG_COLOUR))
    picture[..., 3] = 255 * STRONGEST * shares**RARE_BOOST
    return picture.transpose(1, 0, 2)


def _in_view(ends: list[float], count: int) -> range:
    """The lines or columns whose middles are between `ends`."""
    low, high = ends
    return range(max(0, math.ceil(low - 0.5)), min(count, math.floor(high + 0.5)))


class ConfusionPlot(Plot):
    """The cell of an actual and a predicted class has its top left at (predicted, actual)."""

    def __init__(self, saver: Saver, select_rows: Callable[[Array], object]) -> None:
        super().__init__("Confusion matrix", saver)
        self.confusion: Confusion | None = None
        self.clicked = self._select_at
        self._select_rows = select_rows
        self._marked: tuple[int, int] | None = None
        self._is_slanted = False
        self._overlay = Overlay(self.plotItem, self._paint)
        self.box.invertY()
        self.plotItem.geometryChanged.connect(self._fit_names)

    def show_confusion(self, confusion: Confusion) -> None:
        self.confusion = confusion
        self._marked = None
        n_actual, n_predicted = confusion.counts.shape
        self.begin("Predicted", "Actual")
        # What the columns of its CSV are called.
        self.across = AxisLabel("Predicted class, from 1")
        self.up = AxisLabel("Rows")
        self.addItem(pg.ImageItem(_picture(confusion.shares), levels=(0, 255)))
        self.name_ticks("left", [])
        self.name_ticks("bottom", [])
        self._fit_names()
        self.box.setRange(xRange=(0, n_predicted), yRange=(0, n_actual), padding=0)
        self._overlay.update()

    def all_series(self) -> list[Series]:
        if self.confusion is None:
            return []
        columns = 1 + np.arange(len(self.confusion.prediction_names))
        lines = zip(self.confusion.class_names, self.confusion.counts, strict=True)
        return [Series(name, columns, counts) for name, counts in lines]

    def select_cell(self, actual: int, predicted: int) -> None:
        if self.confusion:
            self._marked = actual, predicted
            self._overlay.update()
            self._select_rows(self.confusion.rows_in(actual=actual, predicted=predicted))

    def describe(self, x: float, y: float) -> str:
        if self.confusion is None:
            return ""
        actual, predicted = self._cell_at(self.confusion, x, y)
        if actual is None:
            return "" if predicted is None else self.confusion.prediction_names[predicted]
        if predicted is None:
            return self.confusion.class_names[actual]
        return self.confusion.cell_in_words(actual, predicted)

    def _cell_at(self, confusion: Confusion, x: float, y: float) -> tuple[int | None, int | None]:
        """Over a name, the other of the two is None."""
        (left, right), (top, bottom) = self.box.viewRange()
        n_actual, n_predicted = confusion.counts.shape
        actual = int(y) if max(0, top) <= y < min(n_actual, bottom) else None
        predicted = int(x) if max(0, left) <= x < min(n_predicted, right) else None
        return actual, predicted

    def _select_at(self, x: float, y: float) -> None:
        """A name at the left stands for its whole class."""
        if self.confusion is None:
            return
        actual, predicted = self._cell_at(self.confusion, x, y)
        if actual is None:
            return
        if predicted is None:
            self._marked = None
            self._overlay.update()
            self._select_rows(self.confusion.rows_in(actual=actual, predicted=None))
        else:
            self.select_cell(actual, predicted)

    def _fit_names(self) -> None:
        if self.confusion is None:
            return
        names = self.confusion.short_names
        metrics = self.fontMetrics()
        longest = max(metrics.horizontalAdvance(name) for name in names) + GAP
        size = self.plotItem.size()
        left = min(longest, LEFT_SHARE * size.width()) + TITLE_ROOM + GAP
        column_width = (size.width() - left) / len(names)
        self._is_slanted = column_width < min(longest, LEVEL_NAME_WIDTH)
        below: float = metrics.height()
        if self._is_slanted:
            length = min(longest, SLANTED_SHARE * size.height())
            below += length * math.sin(math.radians(SLANT_DEGREES))
        self.getAxis("left").setWidth(left)
        self.getAxis("bottom").setHeight(below + TITLE_ROOM)

    def _cell(self, actual: int, predicted: int) -> QRectF:
        pixel = self._overlay.pixel
        return QRectF(pixel(predicted, actual), pixel(predicted + 1, actual + 1))

    def _font_within(self, room: float) -> QFont:
        font = self.font()
        usual = self.fontInfo().pixelSize()
        font.setPixelSize(max(SMALLEST_TEXT, min(usual, int(room) - 1)))
        return font

    def _paint(self, painter: QPainter) -> None:
        confusion = self.confusion
        if confusion is None:
            return
        across, down = self.box.viewRange()
        lines = _in_view(down, len(confusion.class_names))
        columns = _in_view(across, len(confusion.prediction_names))
        self._paint_line_names(painter, confusion.short_names, lines)
        self._paint_column_names(painter, confusion.short_names, columns)
        painter.setClipRect(self._overlay.frame)
        self._paint_counts(painter, confusion, lines, columns)
        if self._marked:
            painter.setPen(pg.mkPen(theme.colours.text, width=2))
            painter.drawRect(self._cell(*self._marked))

    def _paint_line_names(self, painter: QPainter, names: list[str], lines: range) -> None:
        height = self._cell(0, 0).height()
        painter.setFont(self._font_within(height))
        for line in lines[:: math.ceil(SMALLEST_TEXT / max(height, 0.01))]:
            area = self._cell(line, 0)
            area.setLeft(TITLE_ROOM)
            area.setRight(self._overlay.frame.left() - GAP)
            write(painter, area, names[line], RIGHT)

    def _paint_column_names(self, painter: QPainter, names: list[str], columns: range) -> None:
        width = self._cell(0, 0).width()
        top = self._overlay.frame.bottom() + GAP
        height = self.fontMetrics().height()
        if not self._is_slanted:
            painter.setFont(self.font())
            for column in columns:
                area = QRectF(self._cell(0, column).left(), top, width, height)
                write(painter, area, names[column], CENTRE)
            return

        apart = width * math.sin(math.radians(SLANT_DEGREES))
        painter.setFont(self._font_within(apart))
        length = SLANTED_SHARE * self.plotItem.height()
        for column in columns[:: math.ceil(SMALLEST_TEXT / max(apart, 0.01))]:
            painter.save()
            painter.translate(self._cell(0, column).center().x(), top + GAP)
            painter.rotate(-SLANT_DEGREES)
            write(painter, QRectF(-length, -height / 2, length, height), names[column], RIGHT)
            painter.restore()

    def _paint_counts(
        self, painter: QPainter, confusion: Confusion, lines: range, columns: range
    ) -> None:
        size = self._cell(0, 0).size()
        if min(size.width(), size.height()) < SMALLEST_TEXT:
            return
        is_roomy = min(size.width() / 2, size.height()) >= ROOMY_CELL
        font = self._font_within(min(size.height(), size.width() / 2))
        if is_roomy:
            font.setPixelSize(LARGE_TEXT)
        painter.setFont(font)
        painter.setPen(pg.mkPen(theme.colours.text))
        width_of = painter.fontMetrics().horizontalAdvance
        for line in lines:
            for column in columns:
                count = confusion.counts[line, column].item()
                if not count and not is_roomy:
                    continue
                text = count_within(count, size.width() - 1, width_of)
                if is_roomy:
                    text += f"\n{confusion.shares[line, column]:.0%}"
                painter.drawText(self._cell(line, column), CENTRE, text)


def count_within(count: float, width: float, width_of: Callable[[str], int]) -> str:
    """In full, or else rounded as in 1.2M, or else not at all: never cut off."""
    for text in (show_total(count), show_short(count), show_short(count, digits=2)):
        if width_of(text) <= width:
            return text
    return ""
