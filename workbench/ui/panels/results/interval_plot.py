"""The chart of scores: a line for each block, with a dot for its score and a bar for its doubt."""

from __future__ import annotations

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from workbench.model.insight.results.score_chart import ChartLine, Role, ScoreChart
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.bar_plot import Bar, BarPlot
from workbench.ui.views.plots.overlay import LEFT, RIGHT, Overlay, write

NAMES_SHARE = 0.3  # of the width, at most
INDENT = 14
MARGIN = 8
BOLD_FACTOR = 1.2
ROOM_BEFORE = 0.04  # of the span on show
ROOM_AFTER = 0.3  # for the figures, in a narrow window too
ROLE_COLOURS = {
    Role.WHOLE: theme.GROUP_COLOURS["Combine"],
    Role.MEMBER: theme.SERIES[0],
    Role.BASELINE: theme.SERIES[7],
}


def _bar(line: ChartLine) -> Bar:
    mean, low, high = line.interval
    if line.why_unscored:
        return Bar(line.title, mean, ROLE_COLOURS[line.role], hint=line.why_unscored)
    if not math.isfinite(low):
        return Bar(line.title, mean, ROLE_COLOURS[line.role], hint="Too few rows for an interval")
    return Bar(line.title, mean, ROLE_COLOURS[line.role], interval=(low, high))


class IntervalPlot(BarPlot):
    """Its names are nested as in the design, and a score that is out of view says so."""

    def __init__(self, name: str, saver: Saver, select_block: Callable[[str], object]) -> None:
        super().__init__(name, saver)
        self.chart: ScoreChart | None = None
        self.bar_clicked = self._select_line
        self._selected: str | None = None
        self._select_block = select_block
        self._overlay = Overlay(self.plotItem, self._paint_lines)
        self.plotItem.geometryChanged.connect(self._fit_names)

    def show_chart(self, chart: ScoreChart, *, shows_all: bool) -> None:
        self.chart = chart
        metric = chart.metric
        better = "higher" if metric.higher_is_better else "lower"
        self.begin(
            f"{metric.title} ({better} is better), with 95% intervals",
            title=f"{metric.title} on held-out rows",
        )
        self.show_bars([_bar(line) for line in chart.lines], show=metric.show, as_dots=True)
        self.name_ticks("left", [])
        self._fit_names()
        low, high = chart.whole_span if shows_all else chart.close_span
        if high > low:
            span = high - low
            self.box.setXRange(low - ROOM_BEFORE * span, high + ROOM_AFTER * span, padding=0)
        self._overlay.update()

    def mark_block(self, uid: str | None) -> None:
        self._selected = uid
        self._overlay.update()

    def _select_line(self, position: int) -> None:
        if self.chart and (uid := self.chart.lines[position].uid):
            self._select_block(uid)

    def _fit_names(self) -> None:
        if self.chart is None:
            return
        lines = self.chart.lines
        width_of = self.fontMetrics().horizontalAdvance
        names = max(INDENT * line.depth + BOLD_FACTOR * width_of(line.title) for line in lines)
        self.getAxis("left").setWidth(min(names, NAMES_SHARE * self.plotItem.width()) + 2 * MARGIN)

    def _paint_lines(self, painter: QPainter) -> None:
        if self.chart is None:
            return
        overlay = self._overlay
        frame = overlay.frame
        width = overlay.boundingRect().width()
        painter.setClipRect(QRectF(0, frame.top(), width, frame.height()))
        for position, line in enumerate(self.chart.lines):
            top = overlay.pixel(0, 0.5 - position).y()
            bottom = overlay.pixel(0, -0.5 - position).y()
            band = QRectF(0, top, width, bottom - top)
            if line.uid and line.uid == self._selected:
                painter.fillRect(band, theme.faded(theme.colours.accent, 0.1))
            elif position % 2:
                painter.fillRect(band, theme.faded(theme.colours.faint, 0.07))
            self._paint_name(painter, line, band)
            self._paint_place(painter, line, band, self.chart.metric.show(line.interval.mean))

    def _paint_name(self, painter: QPainter, line: ChartLine, band: QRectF) -> None:
        font = self.font()
        font.setBold(line.role is Role.WHOLE)
        painter.setFont(font)
        area = band.adjusted(MARGIN + INDENT * line.depth, 0, 0, 0)
        area.setRight(self._overlay.frame.left() - MARGIN)
        write(painter, area, line.title, LEFT)

    def _reaches_into_view(self, line: ChartLine) -> bool:
        left, right = self.box.viewRange()[0]
        return bool(line.interval.low < right and line.interval.high > left)

    def _paint_place(self, painter: QPainter, line: ChartLine, band: QRectF, score: str) -> None:
        """Which way a score lies that is out of view, or a rule down from the design's own."""
        frame = self._overlay.frame
        inside = band.intersected(frame).adjusted(MARGIN, 0, -MARGIN, 0)
        if not math.isfinite(line.interval.mean):
            write(painter, inside, line.why_unscored, LEFT)
            return
        x = self._overlay.pixel(line.interval.mean, 0).x()
        if self._reaches_into_view(line):  # the words go above the bar, which would cross them out
            middle = inside.center().y()
            inside.setTop(max(inside.top(), middle - 2 * painter.fontMetrics().height()))
            inside.setBottom(middle)
        if x < frame.left():
            write(painter, inside, f"◀ {score}, off this scale", LEFT)
        elif x > frame.right():
            write(painter, inside, f"{score}, off this scale ▶", RIGHT)
        elif line.role is Role.WHOLE:
            painter.setPen(QPen(theme.faded(ROLE_COLOURS[line.role], 0.5), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(x, frame.top()), QPointF(x, frame.bottom()))
