"""A plot with a dot for each row, in which clicking or lassoing selects rows."""

from __future__ import annotations

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent

from workbench.model.insight.row_map import Axis
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_number
from workbench.ui import theme
from workbench.ui.views.host import RowPlotHost
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.dots import Dots
from workbench.ui.views.plots.plot import Corner, Plot, dot_sample
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.plots.saving import Series
from workbench.ui.views.plots.slide import Key

MOST_KEYS = 8
MOST_RINGS = 3_000
MOST_CLICKABLE = 100_000  # of the rows in a density, a sample this large answers the mouse
CLICK_PIXELS = 12
FEWEST_CORNERS = 4  # a shorter drag is a click
LEGEND_SHARE = 0.3  # of the plot's width and height, roughly
MOST_COUNTED = 5_000  # of the dots, in finding room for it
HOW_TO = (
    "Click a row, or draw a loop around several.\n"
    "The wheel zooms, Shift and a drag move about, and a double-click shows all."
)


def _scale_of(axis: Axis) -> Scale:
    return Scale.DATE if axis.is_date else Scale.PLAIN


def _emptiest_corner(cloud: Cloud) -> Corner:
    sample = slice(None, None, 1 + len(cloud.x) // MOST_COUNTED)
    across = (cloud.x[sample] - cloud.bounds.left) / cloud.bounds.width
    up = (cloud.y[sample] - cloud.bounds.bottom) / cloud.bounds.height

    def dots_in(corner: Corner) -> int:
        (from_left, from_top), _offset = corner.value
        distance = np.maximum(abs(across - from_left), abs(1 - up - from_top))
        return int(np.count_nonzero(distance < LEGEND_SHARE))

    return min(Corner, key=dots_in)


class RowPlot(Plot):
    """Draws a Cloud, a dot for each row. Until it is given one, it is an ordinary plot."""

    def __init__(self, name: str, host: RowPlotHost) -> None:
        super().__init__(name, host)
        self._host = host
        self._lasso_job = host.background()
        self._lasso: list[tuple[float, float]] = []
        self.dots: Dots | None = None
        host.on_rows_selected(self._ring_selection)

    def _clear_content(self) -> None:
        super()._clear_content()
        self.dots = None

    def show_cloud(self, cloud: Cloud, look: Look | None = None) -> None:
        across = cloud.map.across
        up = cloud.map.up
        self.begin(
            across.title,
            up.title,
            legend=_emptiest_corner(cloud),
            across_scale=_scale_of(across),
            up_scale=_scale_of(up),
        )
        for side, axis in (("bottom", across), ("left", up)):
            if axis.ticks is not None:
                self.name_ticks(side, axis.ticks)
        self.dots = Dots(cloud)
        self.regions = pg.ImageItem()
        self._density = pg.ImageItem()
        self._trail = pg.PlotCurveItem(pen=pg.mkPen(theme.colours.text, style=Qt.PenStyle.DashLine))
        for item in (self.regions, self._density, self.dots, self._trail):
            self.addItem(item, ignoreBounds=True)
        self.reset_zoom()
        self._ring_selection()
        if look is not None:
            self.show_look(look)

    def show_look(self, look: Look) -> None:
        """Redraw the same cloud, keeping the zoom."""
        if self.dots is None:
            return
        self.dots.look = look
        self.dots.update()
        if look.density is not None:
            area = QRectF(*self.dots.cloud.bounds)
            self._density.setImage(look.density, autoLevels=False, rect=area)

    def show_regions(self, picture: Array, area: QRectF) -> None:
        """An RGBA picture behind the dots."""
        self.regions.show()
        self.regions.setImage(picture, autoLevels=False, rect=area)

    def show_keys(self) -> None:
        if self.dots and 1 < len(self.dots.cloud.colours) <= MOST_KEYS:
            for name, colour in self.dots.cloud.named_colours():
                self.colour_key(name, colour)

    def slide_keys(self) -> list[Key]:
        """A small plot leaves its colours to the legend of another, which a slide cannot."""
        keys = super().slide_keys()
        if self.dots is None or len(self.dots.cloud.colours) == 1:
            return keys
        named = {key.name for key in keys}
        groups = self.dots.cloud.named_colours()
        return [
            Key(name, dot_sample(colour)) for name, colour in groups if name not in named
        ] + keys

    def guide(self, slope: float) -> None:
        """A dashed line through the origin, as wide as the cloud."""
        if self.dots:
            bounds = self.dots.cloud.bounds
            ends = np.array([bounds.left, bounds.left + bounds.width])
            self.line(ends, ends * slope, theme.colours.text, dashed=True)

    def reset_zoom(self) -> None:
        if self.dots:
            self.box.setRange(QRectF(*self.dots.cloud.bounds), padding=0.05)
        else:
            super().reset_zoom()

    def all_series(self) -> list[Series]:
        if self.dots is None:
            return super().all_series()
        cloud = self.dots.cloud
        series = []
        for group, name in enumerate(cloud.map.group_names):
            in_group = cloud.map.group == group
            series.append(Series(name or f"band {group + 1}", cloud.x[in_group], cloud.y[in_group]))
        return series

    def describe(self, x: float, y: float) -> str:
        if self.dots is None:
            return super().describe(x, y)
        item = self._item_at(x, y)
        if item is None:
            return HOW_TO
        row_map = self.dots.cloud.map
        lines = [f"Row {row_map.rows[item] + 1:,}"]
        group_name = row_map.group_names[row_map.group[item]]
        if group_name:
            lines.append(group_name)
        weight = self._weight()
        if weight is not None:
            lines.append(f"weight {show_number(weight[item], digits=3)}×")
        return "\n".join(lines)

    def _weight(self) -> Array | None:
        return self.dots.look.weight if self.dots and self.dots.look else None

    def _ring_selection(self) -> None:
        if self.dots is None:
            return
        is_selected = np.isin(self.dots.cloud.map.rows, self._host.selected_rows(), kind="table")
        selected = np.flatnonzero(is_selected)
        self.dots.ringed = selected[:: 1 + len(selected) // MOST_RINGS]
        self.dots.update()

    def _item_at(self, x: float, y: float) -> int | None:
        if self.dots is None or self.dots.look is None:
            return None
        cloud = self.dots.cloud
        items = self.dots.look.shown
        if not len(items):  # a density has no dots
            items = np.arange(0, len(cloud.x), 1 + len(cloud.x) // MOST_CLICKABLE)
        distances = self.pixel_distances(cloud.x[items], cloud.y[items], x, y)
        if distances.min() >= CLICK_PIXELS:
            return None
        return int(items[distances.argmin()])

    def _is_lassoing(self, event: QMouseEvent) -> bool:
        holds_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        is_moving_about = holds_shift and self.zoom.is_in
        is_dragging = event.buttons() & Qt.MouseButton.LeftButton
        return self.dots is not None and bool(is_dragging) and not is_moving_about

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._is_lassoing(event):
            super().mouseMoveEvent(event)
            return
        pixel = event.position().toPoint()
        if not self._lasso:
            if self._pressed_at is None or self._is_near_press(pixel):
                return
            self._lasso.append(self.coordinates_at(self._pressed_at))
        self._lasso.append(self.coordinates_at(pixel))
        closed = np.array([*self._lasso, self._lasso[0]])
        self._trail.setData(closed[:, 0], closed[:, 1])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        loop = np.array(self._lasso)
        self._lasso = []
        if self.dots is not None:
            self._trail.setData([], [])
        if self.dots is None or len(loop) < FEWEST_CORNERS:
            super().mouseReleaseEvent(event)
            return
        row_map = self.dots.cloud.map
        weight = self._weight()
        self._lasso_job.start(lambda: row_map.rows_inside(loop, weight), self._host.select_rows)

    def _click(self, x: float, y: float) -> None:
        if self.dots is None:
            super()._click(x, y)
            return
        item = self._item_at(x, y)
        items = [] if item is None else [item]
        self._host.select_rows(self.dots.cloud.map.rows[items])
