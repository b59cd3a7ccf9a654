"""A plot with a dot for each row, in which clicking or lassoing selects rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QWheelEvent

from workbench.model.insight.row_map import Axis, inside
from workbench.model.insight.row_order import sorted_positions
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plot import Plot, Series

DOT_ROWS, HEAVIEST_ROWS, RINGED_ROWS = 10_000, 600, 3_000
SMOOTH_ROWS = (
    2_500  # past this many dots, the small ones are drawn unsmoothed, several times faster
)
DENSITY_CELLS = 160
MOST_KEYS = 8
CLICK_PIXELS = 12


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows on a plane. It is built off the GUI thread."""

    across: Axis
    up: Axis
    rows: Array  # table rows
    group: Array
    names: Sequence[str]
    colours: Sequence[str]
    bounds: tuple[float, float, float, float]
    cells: Array | None  # for many rows: each one's cell and group in the density picture

    @classmethod
    def of(
        cls,
        across: Axis,
        up: Axis,
        rows: Array,
        group: Array,
        names: Sequence[str],
        colours: Sequence[str] = (),
    ) -> Cloud:
        ranges = [(float(v.min()), float(np.ptp(v)) or 1.0) for v in (across.values, up.values)]
        cells = None
        if len(rows) > DOT_ROWS:
            x, y = (
                ((a.values - low) / span * (DENSITY_CELLS - 1e-6)).astype(np.int64)
                for a, (low, span) in zip((across, up), ranges, strict=True)
            )
            cells = (x * DENSITY_CELLS + y) * len(names) + group
        colours = colours or [theme.series_colour(at).name() for at in range(len(names))]
        return cls(
            across,
            up,
            rows,
            group,
            names,
            colours,
            (ranges[0][0], ranges[1][0], ranges[0][1], ranges[1][1]),
            cells,
        )

    @classmethod
    def by_target(cls, across: Axis, up: Axis, problem: Problem) -> Cloud:
        y = problem.data.y
        if problem.data.n_classes:
            return cls.of(across, up, problem.rows, y, problem.class_names)
        edges = target_edges(problem)
        names = ["low", *[""] * (len(theme.RAMP) - 2), "high"]
        return cls.of(
            across,
            up,
            problem.rows,
            np.searchsorted(edges, y),
            [n and f"{n} {problem.setup.target}" for n in names],
            theme.RAMP,
        )

    def look(self, weight: Array | None = None, marked: Array | None = None) -> Look:
        """Above 10,000 rows: their density, with the heaviest as dots on top."""
        shown, picture = np.arange(len(self.rows)), None
        if self.cells is not None:
            mass = np.bincount(self.cells, weight, DENSITY_CELLS**2 * len(self.names)).reshape(
                DENSITY_CELLS, DENSITY_CELLS, -1
            )
            total = mass.sum(axis=2, keepdims=True)
            mixed = (
                mass
                @ np.array([theme.rgb(colour) for colour in self.colours])
                / np.maximum(total, 1e-300)
            )
            picture = np.concatenate(
                [mixed, (total > 0) * (70 + 185 * np.log1p(total) / np.log1p(total.max()))], axis=2
            ).astype(np.uint8)
            shown = (
                shown[:0]
                if weight is None
                else np.argpartition(-weight, HEAVIEST_ROWS)[:HEAVIEST_ROWS]
            )
        usual = 6.0 if len(self.rows) < 1_000 else 4.0 if len(self.rows) < SMOOTH_ROWS else 2.5
        sizes = (
            np.clip(
                usual * np.sqrt(1 if weight is None else weight[shown]) * np.ones(len(shown)),
                min(usual, 3.6) - 0.1,
                26,
            )
            .round()
            .astype(int)
        )
        batch = sizes * len(self.names) + self.group[shown]
        order = np.argsort(batch)
        kinds, starts = np.unique(batch[order], return_index=True)
        batches = [
            (*divmod(int(kind), len(self.names)), shown[part])
            for kind, part in zip(kinds, np.split(order, starts[1:]), strict=False)
        ]
        return Look(
            shown, batches, shown[:0] if marked is None else shown[marked[shown]], picture, weight
        )


def target_edges(problem: Problem) -> Array:
    return np.quantile(
        problem.data.y[:: 1 + len(problem.rows) // 5_000],
        np.arange(1, len(theme.RAMP)) / len(theme.RAMP),
    )


@dataclass(frozen=True, eq=False)
class Look:
    shown: Array
    batches: list[tuple[int, int, Array]]  # (size, group, items), small dots first
    marked: Array
    picture: Array | None
    weight: Array | None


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
