"""A plot laid out for a slide: 16:9, under its title and its keys, whatever its size on screen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPaintDevice, QPainter

from workbench.ui import theme
from workbench.ui.views.plots.ruler import titled_axes_shown
from workbench.ui.views.plots.sketch import Mark, Sketch, replay

# Small, so that the window's type comes out at about 14 points on a slide.
SIZE = QSize(800, 450)
SAVED_SIZE = QSize(1920, 1080)
MARGIN = 18
TITLE_PIXELS = 18
KEY_PIXELS = 12
KEY_HEIGHT = 20
SAMPLE_WIDTH = 24
KEY_GAP = 14
LONGEST_KEY = 360
MOST_KEY_LINES = 4
# An axis learns the room that its labels need by being painted, and then has other ticks.
TRIAL_PAINTINGS = 2


class Key(NamedTuple):
    name: str
    sample: pg.GraphicsObject


def _set_type(painter: QPainter, pixels: int, weight: QFont.Weight) -> None:
    font = painter.font()
    font.setPixelSize(pixels)
    font.setWeight(weight)
    painter.setFont(font)
    painter.setPen(QColor(theme.colours.text))


def _paint_title(painter: QPainter, title: str) -> float:
    """Returns where it ends."""
    _set_type(painter, TITLE_PIXELS, QFont.Weight.DemiBold)
    width = SIZE.width() - 2 * MARGIN
    shortened = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 2 * width - 90)
    area = QRectF(MARGIN, MARGIN - 4, width, SIZE.height())
    painter.drawText(area, Qt.TextFlag.TextWordWrap, shortened)
    return painter.boundingRect(area, Qt.TextFlag.TextWordWrap, shortened).bottom() + 4


def _paint_note(painter: QPainter, note: str, top: float) -> float:
    """Returns where it ends."""
    if not note:
        return top
    _set_type(painter, KEY_PIXELS, QFont.Weight.Normal)
    area = QRectF(MARGIN, top, SIZE.width() - 2 * MARGIN, SIZE.height())
    painter.drawText(area, Qt.TextFlag.TextWordWrap, note)
    return painter.boundingRect(area, Qt.TextFlag.TextWordWrap, note).bottom() + 2


def _paint_keys(painter: QPainter, keys: Sequence[Key], top: float) -> float:
    """In lines, like words. Returns where they end."""
    _set_type(painter, KEY_PIXELS, QFont.Weight.Normal)
    metrics = painter.fontMetrics()
    left = MARGIN
    line = 0
    for key in keys:
        name = metrics.elidedText(key.name, Qt.TextElideMode.ElideRight, LONGEST_KEY)
        width = SAMPLE_WIDTH + metrics.horizontalAdvance(name) + KEY_GAP
        if left + width > SIZE.width():
            if line + 1 == MOST_KEY_LINES:
                break
            left = MARGIN
            line += 1
        painter.save()
        painter.translate(left, top + line * KEY_HEIGHT)
        area = QRectF(SAMPLE_WIDTH, 0, width, KEY_HEIGHT)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
        pg.ItemSample(key.sample).paint(painter)
        painter.restore()
        left += width
    return top + (line + 1) * KEY_HEIGHT if keys else top


@contextmanager
def _posed(view: pg.PlotWidget, area: QRectF) -> Iterator[None]:
    """The plot at a slide's size, with the axes that a small one hides, and without its legend."""
    plot = view.plotItem
    with ExitStack() as undo:
        undo.callback(plot.setGeometry, plot.geometry())
        undo.callback(plot.legend.setVisible, plot.legend.isVisible())
        plot.legend.hide()
        undo.enter_context(titled_axes_shown(plot))
        for item in plot.items:
            if isinstance(item, pg.ScatterPlotItem):  # else its dots are small bitmaps
                undo.callback(item.setExportMode, False)
                item.setExportMode(True, {"antialias": True})
        plot.setGeometry(area)
        _settle(view)
        yield


def _settle(view: pg.PlotWidget) -> None:
    trial = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(trial) as painter:
        for _ in range(TRIAL_PAINTINGS):
            view.plotItem.layout.activate()
            view.scene().prepareForPaint()
            for side in ("left", "bottom"):
                view.plotItem.getAxis(side).generateDrawSpecs(painter)
    view.plotItem.layout.activate()
    view.scene().prepareForPaint()


def sketch_slide(view: pg.PlotWidget, *, title: str, note: str, keys: Sequence[Key]) -> list[Mark]:
    sketch = Sketch(SIZE)
    with QPainter(sketch) as painter:
        painter.setFont(view.font())
        top = _paint_title(painter, title)
        top = _paint_note(painter, note, top)
        top = _paint_keys(painter, keys, top)
        area = QRectF(0, 0, SIZE.width() - 2 * MARGIN, SIZE.height() - top - MARGIN / 2)
        painter.setFont(view.font())
        with _posed(view, area):
            # With room around it for the labels of the outermost ticks.
            source = area.adjusted(-MARGIN, 0, MARGIN, 0)
            view.scene().render(painter, source.translated(MARGIN, top), source)
    return sketch.marks


def draw_on(device: QPaintDevice, marks: Sequence[Mark]) -> None:
    with QPainter(device) as painter:
        painter.fillRect(0, 0, SIZE.width(), SIZE.height(), QColor(theme.LIGHT.card))
        replay(marks, painter)


def image_of(marks: Sequence[Mark]) -> QImage:
    image = QImage(SAVED_SIZE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SAVED_SIZE.width() / SIZE.width())
    draw_on(image, marks)
    return image
