"""Paints a tree from left to right. A level is one unit across, and a line one unit down.

The text keeps its size at any zoom: a box says as much as it has room for.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from workbench.model.insight.inside.trees.shape import ROOT
from workbench.model.insight.inside.trees.worded_tree import Caption, WordedTree
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.plots.tree_captions import TEXT_LINE, CaptionWriter

# In pixels.
PADDING = 5
LINE_GAP = 3
LEVEL_GAP = 30
TALLEST_BOX = 3 * TEXT_LINE + 2 * LINE_GAP
NARROWEST_TEXT = 60
KNOB_RADIUS = 7
THICKEST_BRANCH = 9
FINEST_DETAIL = 4  # boxes nearer than this are drawn as one

SHADES = 4  # of each colour, from afar
FAINTEST = 0.06  # the opacity of a colour behind text
STRONGEST = 0.42


class BoxGrid(NamedTuple):
    """Where levels and lines fall in the plot's pixels."""

    left: float  # of the root's level
    top: float  # the middle of the first line
    level_width: float
    line_height: float

    @property
    def gap(self) -> float:
        return min(LEVEL_GAP, self.level_width / 3)

    @property
    def box_height(self) -> float:
        return max(FINEST_DETAIL - 1, min(TALLEST_BOX, self.line_height - LINE_GAP))

    @property
    def has_text(self) -> bool:
        return self.box_height >= TEXT_LINE and self.level_width - self.gap >= NARROWEST_TEXT

    def box(self, depth: float, line: float) -> QRectF:
        left = self.left + depth * self.level_width + LINE_GAP
        top = self.top + line * self.line_height - self.box_height / 2
        return QRectF(left, top, self.level_width - self.gap, self.box_height)


def _knob_of(box: QRectF) -> QPointF:
    return QPointF(box.right() + KNOB_RADIUS - 2, box.center().y())


class TreeBoxes(QGraphicsItem):
    """Covers the view box, and paints only what is in sight."""

    def __init__(self, view: pg.ViewBox, tree: WordedTree, is_open: Array) -> None:
        super().__init__(view)
        self._view = view
        self._writer = CaptionWriter(view.font())
        self._captions: dict[int, Caption] = {}
        self.tree = tree
        self.path: list[int] = []  # the places to highlight
        self.open(is_open)
        self.setZValue(-1)  # under the legend

    def open(self, is_open: Array) -> None:
        self.is_open = is_open
        self.arrangement = self.tree.shape.arranged(is_open)
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 100_000, 100_000)  # the view box clips it, whatever its size

    def grid(self) -> BoxGrid:
        seen = self._view.viewRect()
        level_width = self._view.width() / seen.width()
        line_height = self._view.height() / seen.height()
        return BoxGrid(
            left=-seen.left() * level_width,
            top=-seen.top() * line_height,
            level_width=level_width,
            line_height=line_height,
        )

    def box_of(self, place: int, grid: BoxGrid) -> QRectF:
        return grid.box(int(self.tree.shape.depth[place]), float(self.arrangement.line[place]))

    def place_at(self, level: float, line: float) -> tuple[int, bool] | None:
        """The place under a point, and whether the point is on its knob, which folds it."""
        grid = self.grid()
        places = self.arrangement.places
        places = places[self.tree.shape.depth[places] == np.floor(level)]
        if not len(places):
            return None
        place = int(places[np.abs(self.arrangement.line[places] - line).argmin()])
        box = self.box_of(place, grid)
        point = QPointF(grid.left + level * grid.level_width, grid.top + line * grid.line_height)
        has_knob = grid.has_text and self.tree.shape.is_split(place)
        if has_knob and QLineF(point, _knob_of(box)).length() <= KNOB_RADIUS + LINE_GAP:
            return place, True
        return (place, False) if box.adjusted(0, -1, 0, 1).contains(point) else None

    def _in_sight(self, grid: BoxGrid) -> Array:
        """The places whose box, or the branch to it, may show."""
        shape = self.tree.shape
        seen = self._view.viewRect()
        places = self.arrangement.places
        depth = shape.depth[places]
        line = self.arrangement.line[places]
        parent_line = self.arrangement.line[shape.parent[places]]
        shows = (depth > seen.left() - 1) & (depth < seen.right() + 1)
        shows &= np.maximum(line, parent_line) > seen.top() - 1
        shows &= np.minimum(line, parent_line) < seen.bottom() + 1
        band = np.floor(line[shows] * grid.line_height / FINEST_DETAIL)
        spots = band * self.arrangement.n_levels + depth[shows]
        _, first_at_each_spot = np.unique(spots, return_index=True)
        return places[shows][first_at_each_spot]

    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        grid = self.grid()
        in_sight = self._in_sight(grid)
        if not grid.has_text:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self._paint_outline(painter, grid, in_sight)
        places = in_sight.tolist() if grid.has_text else self.path
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_branches(painter, grid, places, theme.colours.border)
        self._paint_branches(painter, grid, self.path, theme.colours.text)
        for place in places:
            self._paint_box(painter, grid, place)

    def _paint_outline(self, painter: QPainter, grid: BoxGrid, places: Array) -> None:
        """From afar: straight branches, and a patch of colour for each box. There are thousands."""
        shape = self.tree.shape
        first = grid.box(0, 0)
        left = first.left() + shape.depth[places] * grid.level_width
        middle = grid.top + self.arrangement.line[places] * grid.line_height
        parent_middle = grid.top + self.arrangement.line[shape.parent[places]] * grid.line_height
        branches = np.column_stack([left - grid.gap, parent_middle, left, middle])[places != ROOT]
        painter.setPen(QPen(QColor(theme.colours.faint), 0))
        painter.drawLines([QLineF(*ends) for ends in branches.tolist()])

        corners = np.column_stack([left - first.left(), middle - grid.top])
        shading = self.tree.shading
        shades = shading.colour[places] * SHADES + np.round(shading.strength[places] * (SHADES - 1))
        painter.setPen(Qt.PenStyle.NoPen)
        for shade in np.unique(shades).astype(int).tolist():
            colour, strength = divmod(shade, SHADES)
            painter.setBrush(theme.faded(theme.series_colour(colour), (strength + 1) / SHADES))
            painter.drawRects(
                [first.translated(x, y) for x, y in corners[shades == shade].tolist()]
            )

    def _paint_branches(
        self, painter: QPainter, grid: BoxGrid, places: list[int], colour: str
    ) -> None:
        """Each is as thick as its share of the rows."""
        for place in places:
            if place == ROOT:
                continue
            above = self.box_of(self.tree.shape.parent[place], grid)
            box = self.box_of(place, grid)
            start = QPointF(above.right(), above.center().y())
            end = QPointF(box.left(), box.center().y())
            middle = (start.x() + end.x()) / 2
            branch = QPainterPath(start)
            branch.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
            share = self.tree.counts[place] / max(1, self.tree.counts[ROOT])
            pen = QPen(QColor(colour), 1.5 + THICKEST_BRANCH * share)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.strokePath(branch, pen)

    def _tint(self, place: int) -> QColor:
        shading = self.tree.shading
        opacity = FAINTEST + (STRONGEST - FAINTEST) * float(shading.strength[place])
        return theme.faded(theme.series_colour(int(shading.colour[place])), opacity)

    def _paint_box(self, painter: QPainter, grid: BoxGrid, place: int) -> None:
        colours = theme.colours
        box = self.box_of(place, grid)
        if place in self.path:
            painter.setPen(QPen(QColor(colours.text), 2))
        else:
            painter.setPen(QPen(QColor(colours.border), 1))
        painter.setBrush(self._tint(place))
        painter.drawRoundedRect(box, PADDING, PADDING)
        if not grid.has_text:
            return
        if place not in self._captions:
            self._captions[place] = self.tree.caption(place)
        self._writer.write(painter, box.adjusted(PADDING, 0, -PADDING, 0), self._captions[place])
        if self.tree.shape.is_split(place):
            _paint_knob(painter, _knob_of(box), is_open=bool(self.is_open[place]))


def _paint_knob(painter: QPainter, centre: QPointF, *, is_open: bool) -> None:
    colours = theme.colours
    painter.setPen(QPen(QColor(colours.muted if is_open else colours.accent), 1))
    painter.setBrush(QColor(colours.card))
    painter.drawEllipse(centre, KNOB_RADIUS, KNOB_RADIUS)
    arm = KNOB_RADIUS / 2
    painter.drawLine(centre - QPointF(arm, 0), centre + QPointF(arm, 0))
    if not is_open:
        painter.drawLine(centre - QPointF(0, arm), centre + QPointF(0, arm))
