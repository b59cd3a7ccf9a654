"""Zooming into a plot, moving about in it, and coming back."""

from __future__ import annotations

from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, QRectF, Signal

DEEPEST = 10_000  # times the whole plot


class Home(NamedTuple):
    """The plot as its owner framed it."""

    area: QRectF
    target: QRectF  # what was asked for, which differs where the axes keep one scale
    automatic: tuple[bool, bool]


def _moved_inside(area: QRectF, whole: QRectF) -> QRectF:
    left = min(max(area.left(), whole.left()), whole.right() - area.width())
    top = min(max(area.top(), whole.top()), whole.bottom() - area.height())
    return QRectF(left, top, area.width(), area.height())


class Zoom(QObject):
    """It never shows more than the whole plot, so the content cannot get lost."""

    changed = Signal()

    def __init__(self, box: pg.ViewBox, parent: QObject) -> None:
        super().__init__(parent)
        self._box = box
        self._home: Home | None = None
        self._suspended: QRectF | None = None

    @property
    def is_in(self) -> bool:
        return self._home is not None

    def scale(self, factor: float, centre: QPointF) -> None:
        """Below 1 is closer. What is at `centre` stays where it is."""
        home = self._home or self._present_home()
        area = self._box.viewRect()
        share = factor * area.width() / home.area.width()
        if share > 0.999:
            self.reset()
        elif share > 1 / DEEPEST:
            corner = centre + (area.topLeft() - centre) * factor
            self._show(QRectF(corner, area.size() * factor), home)

    def pan(self, step: QPointF) -> None:
        if self._home is not None:
            self._show(self._box.viewRect().translated(step), self._home)

    def reset(self) -> None:
        home = self._home
        self._home = None
        self._suspended = None
        if home is not None:
            self._box.setRange(home.target, padding=0)
            across, up = home.automatic
            self._box.enableAutoRange(x=across, y=up)
            self.changed.emit()

    def suspend(self) -> None:
        """Let new content be framed, until `resume`. So a zoom lasts while rounds are played."""
        area = self._box.viewRect() if self.is_in else self._suspended
        self.reset()
        self._suspended = area

    def resume(self) -> None:
        area = self._suspended
        self._suspended = None
        if area is None:
            return
        home = self._present_home()
        fits = area.width() < home.area.width() and area.height() < home.area.height()
        if fits and home.area.contains(area.center()):
            self._show(area, home)

    def _present_home(self) -> Home:
        self._box.prepareForPaint()  # an automatic range is worked out only then
        across, up = self._box.autoRangeEnabled()
        return Home(self._box.viewRect(), self._box.targetRect(), (bool(across), bool(up)))

    def _show(self, area: QRectF, home: Home) -> None:
        self._home = home
        self._box.setRange(_moved_inside(area, home.area), padding=0)
        self.changed.emit()
