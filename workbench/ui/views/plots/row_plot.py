"""A plot with a dot for each row, in which clicking or lassoing selects rows."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent

from workbench.model.insight.row_map import inside
from workbench.model.insight.row_order import sorted_positions
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.cloud import (
    RINGED_ROWS,
    Cloud,
    Look,
)
from workbench.ui.views.plots.dots import Dots
from workbench.ui.views.plots.plot import Plot, Series

MOST_KEYS = 8
CLICK_PIXELS = 12


class RowPlot(Plot):
    def __init__(self, name: str, panel: Panel) -> None:
        super().__init__(name, panel)
        self.session = panel.session
        self.dots: Dots | None = None
        self.priority: Array | None = None  # of each dot, where they have no weights
        self._lasso: list[tuple[float, float]] = []
        self.session.rows_selected.connect(self._ring)

    def begin(self, *args: Any, **kwargs: Any) -> None:
        super().begin(*args, **kwargs)
        self.dots, self.describe = None, self._nearest_value
        self.priority = None

    def show_cloud(self, cloud: Cloud, look: Look | None = None) -> None:
        axes = cloud.across, cloud.up
        self.begin(
            cloud.across.title,
            cloud.up.title,
            styles=tuple("date" if axis.is_date else "plain" for axis in axes),
        )
        self.name_ticks("bottom", cloud.across.ticks)
        self.name_ticks("left", cloud.up.ticks)
        self.dots, self.describe = Dots(cloud), self._describe_row
        self.regions, self.density = pg.ImageItem(), pg.ImageItem()
        self.trail = pg.PlotCurveItem(pen=pg.mkPen(theme.colours.text, style=Qt.PenStyle.DashLine))
        for item in (self.regions, self.density, self.dots, self.trail):
            self.addItem(item, ignoreBounds=True)
        self.reset_zoom()
        self._ring()
        if look is not None:
            self.show_look(look)

    def show_keys(self) -> None:
        if self.dots and 1 < len(self.dots.cloud.names) <= MOST_KEYS:
            for name, colour in zip(self.dots.cloud.names, self.dots.cloud.colours, strict=True):
                if name:
                    self.key(name, pg.ScatterPlotItem(brush=QColor(colour), pen=None, size=8))

    def reset_zoom(self) -> None:
        self.box.setRange(
            QRectF(*self.dots.cloud.bounds), padding=0.05
        ) if self.dots else super().reset_zoom()

    def show_look(self, look: Look) -> None:
        if self.dots:
            self.dots.look = look
            self.dots.update()
            if look.picture is not None:
                self.density.setImage(
                    look.picture, autoLevels=False, rect=QRectF(*self.dots.cloud.bounds)
                )

    def _ring(self) -> None:
        if self.dots:
            ringed = np.flatnonzero(
                np.isin(self.dots.cloud.rows, self.panel.selected_rows(), kind="table")
            )
            self.dots.ringed = ringed[:: 1 + len(ringed) // RINGED_ROWS]
            self.dots.update()

    def _item_at(self, x: float, y: float) -> int | None:
        if not self.dots or not self.dots.look:
            return None
        cloud, shown = self.dots.cloud, self.dots.look.shown
        shown = (
            shown if len(shown) else np.arange(0, len(cloud.rows), 1 + len(cloud.rows) // 100_000)
        )
        distances = self.pixel_distances(cloud.across.values[shown], cloud.up.values[shown], x, y)
        return int(shown[distances.argmin()]) if distances.min() < CLICK_PIXELS else None

    def _describe_row(self, x: float, y: float) -> str:
        if (item := self._item_at(x, y)) is None or not self.dots or not self.dots.look:
            return "Click a row, or draw a loop around several. Ctrl and the wheel zoom."
        cloud, weight = self.dots.cloud, self.dots.look.weight
        lines = [
            f"Row {cloud.rows[item] + 1:,}",
            cloud.names[cloud.group[item]],
            "" if weight is None else f"weight {weight[item]:.3g}×",
        ]
        return "\n".join(filter(None, lines))

    def all_series(self) -> list[Series]:
        if not self.dots:
            return self.series
        cloud = self.dots.cloud
        parts = [
            (name or f"band {at + 1}", cloud.group == at) for at, name in enumerate(cloud.names)
        ]
        return [(name, cloud.across.values[part], cloud.up.values[part]) for name, part in parts]

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.dots and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            factor = 0.998 ** event.angleDelta().y()
            self.box.scaleBy((factor, factor), pg.Point(*self.at(event.position().toPoint())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.dots and event.buttons() & Qt.MouseButton.LeftButton:
            self._lasso.append(self.at(event.position().toPoint()))
            self.trail.setData(*np.array(self._lasso + self._lasso[:1]).T)

    def _select_inside(self, loop: Array, dots: Dots) -> None:
        """The heaviest come first, since a panel with room for one row takes the first."""
        cloud = dots.cloud
        weight = dots.look.weight if dots.look else None
        priority = self.priority if weight is None else weight

        def caught() -> Array:
            items = np.arange(len(cloud.rows))[inside(loop, cloud.across.values, cloud.up.values)]
            if priority is not None:
                items = items[sorted_positions(priority[items], descending=True)]
            return cloud.rows[items]

        self.panel.compute("lasso", caught, self.panel.select_rows)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self.dots or event.button() != Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            return
        loop, cloud, self._lasso = np.array(self._lasso), self.dots.cloud, []
        self.trail.setData([], [])
        if len(loop) > 3:
            self._select_inside(loop, self.dots)
        else:
            item = self._item_at(*self.at(event.position().toPoint()))
            self.panel.select_rows(cloud.rows[[] if item is None else [item]])
