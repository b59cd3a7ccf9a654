"""Zooming in a tree, which may be a thousand times as tall as it is wide."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, QSizeF

from workbench.ui.views.plots.tree_boxes import LINE_GAP, TALLEST_BOX
from workbench.ui.views.plots.zoom import Home, Zoom

# The pixels that one box has, with its gaps.
CRAMPED = QSizeF(160, 42)
COMFORTABLE = QSizeF(200, TALLEST_BOX + LINE_GAP)
ROOMY = QSizeF(280, 2 * TALLEST_BOX)
CLOSEST = QSizeF(640, 4 * TALLEST_BOX)


class TreeZoom(Zoom):
    """Levels and lines each stop at their own limit."""

    def _capacity(self, box_size: QSizeF) -> QSizeF:
        """How many levels and lines the plot holds at that size."""
        levels = self._box.width() / box_size.width()
        lines = self._box.height() / box_size.height()
        return QSizeF(max(1, levels), max(1, lines))

    def whole(self, n_levels: int, n_lines: int) -> QRectF:
        """A small tree is not stretched to fill the plot."""
        size = QSizeF(n_levels, n_lines).expandedTo(self._capacity(ROOMY))
        return QRectF(QPointF(0, (n_lines - 1 - size.height()) / 2), size)

    def readable(self, whole: QRectF, level: int, line: float) -> QRectF:
        """As much as can be read, up to a box."""
        cramped = self._capacity(CRAMPED)
        comfortable = self._capacity(COMFORTABLE)
        width = whole.width() if whole.width() <= cramped.width() else int(comfortable.width())
        height = whole.height() if whole.height() <= cramped.height() else comfortable.height()
        return QRectF(level + 1 - width, line - height / 2, width, height)

    def frame(self, whole: QRectF, area: QRectF) -> None:
        """Show `area`. A reset then shows `whole`."""
        self.reset()
        self._box.setRange(whole, padding=0)
        size = area.size().boundedTo(whole.size())
        if size != whole.size():
            self._show(QRectF(area.topLeft(), size), Home(whole, whole, (False, False)))

    def scale(self, factor: float, centre: QPointF) -> None:
        area = self._box.viewRect()
        whole = self._home.area if self._home else area
        least = self._capacity(CLOSEST)
        comfortable = self._capacity(COMFORTABLE)
        if area.height() > comfortable.height():  # the levels wait until the lines can be read
            least.setWidth(min(area.width(), comfortable.width()))
        size = (area.size() * factor).expandedTo(least).boundedTo(whole.size())
        left = centre.x() - (centre.x() - area.left()) * size.width() / area.width()
        top = centre.y() - (centre.y() - area.top()) * size.height() / area.height()
        self.frame(whole, QRectF(QPointF(left, top), size))
