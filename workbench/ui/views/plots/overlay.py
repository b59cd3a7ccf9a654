"""Painting over a plot in pixels, for marks and words whose size must not follow the zoom."""

from __future__ import annotations

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.ui import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def write(
    painter: QPainter, area: QRectF, text: str, align: Qt.AlignmentFlag, colour: str = ""
) -> None:
    """One line, shortened in its middle to fit, since long names tend to differ at their ends."""
    painter.setPen(QColor(colour or theme.colours.text))
    one_line = text.replace("\n", " ")
    width = int(area.width())
    fitted = painter.fontMetrics().elidedText(one_line, Qt.TextElideMode.ElideMiddle, width)
    painter.drawText(area, align | Qt.TextFlag.TextDontClip, fitted)


class Overlay(pg.GraphicsObject):
    """Covers a whole plot, with its axes, and outlasts the plot's `begin`."""

    def __init__(self, plot: pg.PlotItem, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._plot = plot
        self._draw = draw
        self._area = QRectF()
        self.setParentItem(plot)
        plot.vb.sigResized.connect(self._cover)
        plot.vb.sigTransformChanged.connect(self._cover)

    @property
    def frame(self) -> QRectF:
        """The part within the axes."""
        return self._plot.vb.geometry()

    def pixel(self, x: float, y: float) -> QPointF:
        return self._plot.vb.mapFromViewToItem(self, QPointF(x, y))

    def _cover(self) -> None:
        self.prepareGeometryChange()
        self._area = self._plot.rect()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.save()
        self._draw(painter)
        painter.restore()
