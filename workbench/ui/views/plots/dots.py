"""Painting a cloud's dots."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.plots.cloud import SMOOTH_ROWS, Cloud, Look
from workbench.ui.views.plots.sketch import Sketch

SMOOTH_SIZE = 5  # dots this large are smooth even in a crowd
SMOOTH_BATCH = 200  # and so are batches this small
FEW_RINGS = 20
SMOOTH_RINGS = 500

Pixels = tuple[Any, Any]  # arrays of x and y, which Qt's stubs do not take for sequences


def _draw_round(painter: QPainter, pixels: Pixels, size: float, colour: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
    painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
    painter.drawPointsNp(*pixels)


def _draw_rough(painter: QPainter, pixels: Pixels, size: float, colour: QColor) -> None:
    """Each dot is a square of single pixels, which Qt draws without building a path."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(colour, 0))
    density = painter.device().devicePixelRatioF()
    steps = np.arange(round(size * density)) / density - size / 2
    across, up = np.meshgrid(steps, steps)
    x, y = pixels
    painter.drawPointsNp((x[:, None] + across.ravel()).ravel(), (y[:, None] + up.ravel()).ravel())


def _draw_dots(
    painter: QPainter, pixels: Pixels, size: float, colour: QColor, *, crowded: bool
) -> None:
    count = len(pixels[0])
    if crowded and size < SMOOTH_SIZE and count > SMOOTH_BATCH:
        _draw_rough(painter, pixels, size, colour)
    elif count:
        _draw_round(painter, pixels, size, colour)


def _draw_rings(painter: QPainter, pixels: Pixels) -> None:
    count = len(pixels[0])
    are_few = count < FEW_RINGS
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, count < SMOOTH_RINGS)
    painter.setPen(QPen(QColor(theme.colours.text), 1.5 if are_few else 1))
    radius = 11 if are_few else 4
    for x, y in zip(*pixels, strict=True):
        painter.drawEllipse(QRectF(x - radius, y - radius, 2 * radius, 2 * radius))


class Dots(pg.GraphicsObject):
    """One call per size and colour. pyqtgraph's scatter styles each dot: too slow to scrub."""

    def __init__(self, cloud: Cloud) -> None:
        super().__init__()
        self.cloud = cloud
        self.look: Look | None = None
        self.ringed = np.arange(0)

    def boundingRect(self) -> QRectF:
        """With a wide margin, since dots and rings reach past the outermost rows."""
        left, bottom, width, height = self.cloud.bounds
        return QRectF(left - width, bottom - height, 3 * width, 3 * height)

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.look is None:
            return
        # Sizes are in pixels, so the dots are placed here and not by the painter.
        transform = painter.transform()
        painter.resetTransform()
        crowded = len(self.look.shown) > SMOOTH_ROWS and not isinstance(painter.device(), Sketch)
        for batch in self.look.batches:
            colour = theme.faded(self.cloud.colours[batch.group], 0.7)
            pixels = self._pixels(batch.items, transform)
            _draw_dots(painter, pixels, batch.size, colour, crowded=crowded)
        specks = self._pixels(self.look.marked, transform)
        speck_size = 1 if crowded else 2
        _draw_dots(painter, specks, speck_size, QColor(theme.colours.text), crowded=crowded)
        _draw_rings(painter, self._pixels(self.ringed, transform))

    def _pixels(self, items: Array, transform: QTransform) -> Pixels:
        x = self.cloud.x[items] * transform.m11() + transform.dx()
        y = self.cloud.y[items] * transform.m22() + transform.dy()
        return x, y
