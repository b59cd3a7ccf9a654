"""Painting a cloud's dots."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.plots.cloud import (
    SMOOTH_ROWS,
    Cloud,
    Look,
)


class Dots(pg.GraphicsObject):
    """One call per size and colour. pyqtgraph's scatter styles each dot, which is too slow for scrubbing."""

    def __init__(self, cloud: Cloud) -> None:
        super().__init__()
        self.cloud, self.ringed = cloud, np.arange(0)
        self.look: Look | None = None

    def boundingRect(self) -> QRectF:
        left, bottom, width, height = self.cloud.bounds
        return QRectF(left - width, bottom - height, 3 * width, 3 * height)

    def paint(self, painter: QPainter, *_: Any) -> None:
        look, cloud, place = self.look, self.cloud, painter.transform()
        if look is None:
            return
        painter.resetTransform()
        crowded = len(look.shown) > SMOOTH_ROWS

        def pixels(items: Array) -> tuple[Any, Any]:
            return cloud.across.values[items] * place.m11() + place.dx(), cloud.up.values[
                items
            ] * place.m22() + place.dy()

        def dots(items: Array, size: float, colour: QColor) -> None:
            rough = crowded and size < 5 and len(items) > 200
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not rough)
            if rough:  # a square of single pixels, which Qt draws without building a path
                painter.setPen(QPen(colour, 0))
                x, y = pixels(items)
                density = painter.device().devicePixelRatioF()
                steps = np.arange(round(size * density)) / density - size / 2
                across, up = np.meshgrid(steps, steps)
                painter.drawPointsNp(
                    (x[:, None] + across.ravel()).ravel(), (y[:, None] + up.ravel()).ravel()
                )
            elif len(items):
                painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
                painter.drawPointsNp(*pixels(items))

        for size, group, items in look.batches:
            dots(items, size, theme.faded(cloud.colours[group], 0.7))
        dots(look.marked, 1 if crowded else 2, QColor(theme.colours.text))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(self.ringed) < 500)
        painter.setPen(QPen(QColor(theme.colours.text), 1.5 if len(self.ringed) < 20 else 1))
        radius = 11 if len(self.ringed) < 20 else 4
        for x, y in zip(*pixels(self.ringed), strict=True):
            painter.drawEllipse(QRectF(x - radius, y - radius, 2 * radius, 2 * radius))
