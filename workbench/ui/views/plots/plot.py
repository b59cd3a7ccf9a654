"""A plot with labelled axes, a legend, a hover read-out, and saving as PNG, SVG or CSV."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsPathItem, QMenu, QToolTip

from workbench.data.writing.safe_writing import atomic_write
from workbench.data.writing.tables import write_columns
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.ruler import Ruler
from workbench.ui.widgets import tip
from workbench.ui.widgets.files import ask_save_path

MOST_POINTS = 700
Ticks = Sequence[tuple[float, str]]
Series = tuple[str, Array, Array]


class Plot(pg.PlotWidget):
    def __init__(self, name: str, panel: Panel) -> None:
        colours, rulers = theme.colours, {side: Ruler(side) for side in ("left", "bottom")}
        super().__init__(background=colours.card, axisItems=rulers, enableMenu=False)
        self.panel, self.rulers, self.box = panel, rulers, self.plotItem.vb
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.setMinimumSize(120, 110)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(
            1, 7, 1, 1
        )  # a tick at the very top needs room for half its label
        self.plotItem.ctrlMenu.setParent(
            self, Qt.WindowType.Popup
        )  # pyqtgraph leaves it ownerless, to outlive the plot
        self.box.setBorder(pg.mkPen(colours.border))
        self.box.setMouseEnabled(False, False)
        for ruler in rulers.values():
            ruler.setPen(pg.mkPen(colours.border))
            ruler.setTextPen(pg.mkPen(colours.muted))
            ruler.setStyle(maxTickLevel=1, tickLength=0, tickTextOffset=4)
            ruler.enableAutoSIPrefix(False)
        self.legend = self.plotItem.addLegend(
            offset=(-4, 4),
            labelTextColor=colours.text,
            brush=theme.faded(colours.card, 0.8),
            verSpacing=-6,
        )
        self.series: list[Series] = []
        self.titles = "", ""
        self.clicked: Callable[[float, float], object] | None = None
        self.describe: Callable[[float, float], str] = self._nearest_value

    def begin(
        self,
        across: str,
        up: str,
        legend_low: bool = False,
        styles: tuple[str, str] = ("plain", "plain"),
    ) -> None:
        """Clear the plot for new content."""
        self.plotItem.clear()
        self.legend.clear()
        self.legend.hide()
        self.legend.anchor((1, legend_low), (1, legend_low), (-4, -4 if legend_low else 4))
        self.series, self.titles = [], (across, up)
        for side, title, style in zip(("bottom", "left"), self.titles, styles, strict=True):
            ruler = self.rulers[side]
            ruler.setLabel(html.escape(title[:60]), color=theme.colours.muted)
            ruler.showLabel(bool(title))
            ruler.style_of_numbers = style
            ruler.setTicks(None)
        self.box.enableAutoRange()

    def name_ticks(self, side: str, ticks: Ticks | None) -> None:
        if ticks is not None:
            self.rulers[side].setTicks(
                [[(at, text if len(text) < 19 else text[:17] + "…") for at, text in ticks]]
            )

    def key(self, name: str, sample: Any) -> None:
        self.legend.addItem(sample, html.escape(name if len(name) < 31 else name[:29] + "…"))
        self.legend.show()

    def line(
        self,
        x: Array,
        y: Array,
        colour: str | QColor,
        name: str = "",
        dashed: bool = False,
        dots: bool = False,
    ) -> None:
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        if not np.isfinite(y).any():
            return
        pen, step = (
            pg.mkPen(
                colour,
                width=1 if dashed else 1.8,
                style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine,
            ),
            1 + len(x) // MOST_POINTS,
        )
        curve = pg.PlotCurveItem(x[::step], y[::step], pen=pen, antialias=True, connect="finite")
        self.addItem(curve)
        if dots or len(x) == 1:
            self.addItem(pg.ScatterPlotItem(x, y, size=7, brush=QColor(colour), pen=None))
        self.series.append((name or self.titles[1], x, y))
        if name:
            self.key(name, curve)

    def points(
        self, x: Array, y: Array, colour: str | QColor, name: str = "", size: float = 8
    ) -> None:
        item = pg.ScatterPlotItem(
            np.asarray(x, dtype=float),
            np.asarray(y, dtype=float),
            size=size,
            brush=QColor(colour),
            pen=None,
        )
        self.addItem(item)
        self.series.append((name or self.titles[1], np.asarray(x), np.asarray(y)))
        if name:
            self.key(name, item)

    def band(self, x: Array, low: Array, high: Array, colour: str | QColor, name: str) -> None:
        if np.isfinite(low).all() and np.isfinite(high).all():
            step = 1 + len(x) // MOST_POINTS
            shape = QGraphicsPathItem(
                pg.arrayToQPath(
                    np.append(x[::step], x[::step][::-1]).astype(float),
                    np.append(low[::step], high[::step][::-1]),
                )
            )
            shape.setBrush(theme.faded(colour, 0.17))
            shape.setPen(pg.mkPen(None))
            self.addItem(shape)
            self.series += [(f"{name}, low", x, low), (f"{name}, high", x, high)]

    def bars(
        self, names: Sequence[str], lengths: Array, colour: str, spread: Array | None = None
    ) -> None:
        """Horizontal, the first on top."""
        places = -np.arange(len(names), dtype=float)
        self.addItem(
            pg.BarGraphItem(
                x0=0, y=places, height=0.65, width=lengths, brush=QColor(colour), pen=pg.mkPen(None)
            )
        )
        if spread is not None:
            self.addItem(
                pg.ErrorBarItem(
                    x=lengths, y=places, width=2 * spread, pen=pg.mkPen(theme.colours.text)
                )
            )
        self.name_ticks("left", list(zip(places.tolist(), names, strict=True)))
        self.box.setYRange(-max(len(names), 4) + 0.4, 0.6, padding=0)
        self.series += [
            (name, lengths[at : at + 1], places[at : at + 1]) for at, name in enumerate(names)
        ]

    def marker(self, x: float) -> Any:
        line = pg.InfiniteLine(x, pen=pg.mkPen(theme.colours.text, width=1))
        self.addItem(line, ignoreBounds=True)
        return line

    def pixel_distances(self, xs: Array, ys: Array, x: float, y: float) -> Array:
        width, height = self.box.viewPixelSize()
        return np.nan_to_num(np.hypot((xs - x) / width, (ys - y) / height), nan=np.inf)

    def _nearest_value(self, x: float, y: float) -> str:
        found = [
            (distances.min(), name, xs[distances.argmin()], ys[distances.argmin()])
            for name, xs, ys in self.series
            if len(distances := self.pixel_distances(xs, ys, x, y))
        ]
        if not found:
            return ""
        _, name, x, y = min(found)
        figures = zip(
            self.titles,
            (self.rulers["bottom"].show_number(x), self.rulers["left"].show_number(y)),
            strict=True,
        )
        return "\n".join(
            [name] * (name not in self.titles)
            + [f"{title}: {figure}" for title, figure in figures if title]
        )

    def at(self, position: Any) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position))
        return point.x(), point.y()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.describe(*self.at(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.clicked and event.button() == Qt.MouseButton.LeftButton:
            self.clicked(*self.at(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()  # pyqtgraph's own gestures would pan the axes and hide legend entries

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for kind in ("png", "svg", "csv"):
            menu.addAction(f"Save as {kind.upper()}…", partial(self._ask_to_save, kind))
        menu.addAction("Reset the zoom", self.reset_zoom)
        menu.popup(event.globalPos())

    def reset_zoom(self) -> None:
        self.box.enableAutoRange()

    def _ask_to_save(self, kind: str) -> None:
        if path := ask_save_path(
            self, "Save the plot", f"{self.accessibleName()}.{kind}", f"{kind.upper()} (*.{kind})"
        ):
            self.save(path)

    def all_series(self) -> list[Series]:
        return self.series

    def _picture(self, as_svg: bool) -> bytes:
        buffer, area = QBuffer(), QRectF(QPointF(), self.viewport().size())
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if as_svg:
            drawing = QSvgGenerator()
            drawing.setOutputDevice(buffer)
            drawing.setViewBox(area)
            drawing.setResolution(self.logicalDpiX())
            with QPainter(drawing) as painter:
                painter.fillRect(area, QColor(theme.colours.card))
                self.scene().render(painter, area, area)
        else:
            self.grab().save(buffer, "PNG")
        return bytes(buffer.data().data())

    def save(self, path: Path) -> None:
        series = self.all_series()
        titles = self.titles
        picture = None if path.suffix == ".csv" else self._picture(path.suffix == ".svg")
        logs = [self.rulers[side].style_of_numbers == "log" for side in ("bottom", "left")]

        def write() -> None:
            if picture is not None:
                with atomic_write(path) as stream:
                    stream.write(picture)
                return
            names = np.array([name for name, x, _ in series for _ in range(len(x))], dtype=object)
            values = [np.concatenate([[], *(each[at] for each in series)]) for at in (1, 2)]
            values = [10**axis if log else axis for axis, log in zip(values, logs, strict=True)]
            write_columns(path, ["series", titles[0] or "x", titles[1] or "y"], [names, *values])

        self.panel.session.outputs.write(path, write)
