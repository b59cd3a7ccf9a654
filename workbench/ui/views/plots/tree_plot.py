"""A tree that folds and unfolds, selects a box's rows, and shows the selected row's path."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Signal

from workbench.model.insight.inside.trees.files import write_places
from workbench.model.insight.inside.trees.shape import ROOT
from workbench.model.insight.inside.trees.worded_tree import WordedTree
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.host import RowPlotHost
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.tree_boxes import TreeBoxes
from workbench.ui.views.plots.tree_zoom import TreeZoom

MOST_KEYS = 6
BOX_MIDDLE = 0.43  # of a level, whose right side is left to the branches
BUTTONS_LEFT = 4
HOW_TO = "Click a box to select its rows, and + or − to unfold or fold it"


class TreePlot(Plot):
    """Call `show_tree`. `told` gives the selection's path as a sentence, or "" without one."""

    told = Signal(str)
    zoom_type = TreeZoom
    zoom: TreeZoom

    def __init__(self, name: str, host: RowPlotHost, *, levels: int = 3) -> None:
        super().__init__(name, host)
        self._host = host
        self.levels = levels  # that a tree is unfolded to when it is shown
        self.boxes: TreeBoxes | None = None
        self._opened = np.zeros(0, dtype=bool)  # per place, apart from the selected row's path
        self._chosen: tuple[int, Array] | None = None  # the box last clicked, and its rows
        self._is_as_reset = False  # the user has not zoomed or moved since `reset_zoom`
        self._ticks: list[tuple[float, str]] = []
        self.clicked = self._choose
        self.plotItem.hideAxis("left")
        self.box.invertY()
        self.box.sigResized.connect(self._fit_new_size)
        self.box.sigXRangeChanged.connect(self._show_bearings)
        self.zoom.changed.connect(self._note_zoom)
        host.on_rows_selected(self._follow_selection)

    def show_tree(self, tree: WordedTree) -> None:
        if self.boxes is None or self.boxes.tree.shading.keys != tree.shading.keys:
            self._show_keys(tree.shading.keys)
        if self.boxes is not None:
            self.scene().removeItem(self.boxes)
        self.title = tree.title
        self._chosen = None
        self._opened = tree.shape.top_splits(self.levels)
        self.boxes = TreeBoxes(self.box, tree, self._opened)
        self._follow_selection()

    def _show_keys(self, keys: dict[int, str]) -> None:
        self.begin(legend=Corner.BOTTOM_LEFT)
        self._ticks = []
        self.box.disableAutoRange()
        if len(keys) <= MOST_KEYS:
            for colour, name in keys.items():
                self.colour_key(name, theme.series_colour(colour), square=True)

    def unfold_to(self, levels: int) -> None:
        """Fold all else, and show the whole of what is left."""
        self.levels = levels
        if self.boxes is None:
            return
        self._opened = self.boxes.tree.shape.top_splits(levels)
        self._open(self._opened)
        self._frame(self._whole())

    def toggle(self, place: int) -> None:
        """Fold or unfold a split, which stays under the mouse if the tree is too large to fit."""
        assert self.boxes is not None
        boxes = self.boxes
        is_open = boxes.is_open.copy()
        is_open[place] = not is_open[place]
        self._opened = is_open
        top = self.box.viewRect().top() - boxes.arrangement.line[place]
        left = self.box.viewRect().left()
        self._open(is_open)
        level = boxes.tree.shape.depth[place] + 1  # of its two sides
        area = self.zoom.readable(self._whole(), level, line=0)
        area.moveTo(max(left, area.left()), top + boxes.arrangement.line[place])
        self._frame(area)

    def _open(self, is_open: Array) -> None:
        assert self.boxes is not None
        self.boxes.open(is_open)
        on_show = ~np.isnan(self.boxes.arrangement.line)
        self.boxes.path = [place for place in self._path() if on_show[place]]

    @property
    def row(self) -> int | None:
        """The table row that is followed: the only one selected, unless a box was clicked."""
        rows = self._host.selected_rows()
        return int(rows[0]) if len(rows) == 1 and self._chosen is None else None

    def _selected_place(self) -> int | None:
        """The box that was clicked, or else the leaf of the row that is followed."""
        assert self.boxes is not None
        rows = self._host.selected_rows()
        if self._chosen is not None and np.array_equal(self._chosen[1], rows):
            return self._chosen[0]
        self._chosen = None
        return None if self.row is None else self.boxes.tree.leaf_of(self.row)

    def _path(self) -> list[int]:
        assert self.boxes is not None
        place = self._selected_place()
        return [] if place is None else self.boxes.tree.shape.path_to(place)

    def _follow_selection(self) -> None:
        if self.boxes is None:
            return
        path = self._path()
        if self._chosen is not None:  # nothing moves under a click
            self.boxes.path = path
            self.boxes.update()
        else:
            is_open = self._opened.copy()
            is_open[path[:-1]] = True
            self._open(is_open)
            self.reset_zoom()
        self.told.emit(self.selection_in_words())

    def selection_in_words(self) -> str:
        if self.boxes is None:
            return ""
        if self._chosen is not None:
            return self.boxes.tree.place_in_words(self._chosen[0])
        return "" if self.row is None else self.boxes.tree.row_in_words(self.row)

    def _choose(self, level: float, line: float) -> None:
        found = self.boxes.place_at(level, line) if self.boxes else None
        if self.boxes is None or found is None:
            return
        place, is_on_knob = found
        if is_on_knob:
            self.toggle(place)
            return
        self._chosen = (place, self.boxes.tree.rows_at(place))
        self._host.select_rows(self._chosen[1])

    def describe(self, x: float, y: float) -> str:
        found = self.boxes.place_at(x, y) if self.boxes else None
        if self.boxes is None or found is None:
            return HOW_TO
        return "\n".join(self.boxes.tree.details(found[0]))

    def save(self, path: Path) -> None:
        """A CSV has a line for each box that is unfolded."""
        if self.boxes is None or path.suffix.lower() != ".csv":
            super().save(path)
            return
        write = partial(write_places, path, self.boxes.tree, self.boxes.arrangement.places)
        self._host.write_file(path, write)

    def reset_zoom(self) -> None:
        """As much as can be read, up to the end of the highlighted path, or else from the root."""
        if self.boxes is None:
            return
        end = self.boxes.path[-1] if self.boxes.path else ROOT
        level = self.boxes.tree.shape.depth[end]
        self._frame(self.zoom.readable(self._whole(), level, self.boxes.arrangement.line[end]))
        self._is_as_reset = True

    def _whole(self) -> QRectF:
        assert self.boxes is not None
        return self.zoom.whole(self.boxes.arrangement.n_levels, self.boxes.arrangement.n_lines)

    def _frame(self, area: QRectF) -> None:
        self.zoom.frame(self._whole(), area)
        self._is_as_reset = False
        self._show_bearings()

    def _show_bearings(self) -> None:
        """Named levels show how deep in the tree a zoomed view is."""
        if self.boxes is None:
            return
        shows_root = self.box.viewRect().left() < BOX_MIDDLE  # else the legend would cover boxes
        self.legend.setOpacity(1 if shows_root else 0)
        word = "Level " if self.boxes.grid().has_text else ""
        levels = range(1, self.boxes.arrangement.n_levels)
        ticks = [(level + BOX_MIDDLE, f"{word}{level}") for level in levels]
        if ticks != self._ticks:  # new ones cost a second painting
            self._ticks = ticks
            self.name_ticks("bottom", ticks)

    def _place_buttons(self) -> None:
        """Above the root, where they cover nothing."""
        super()._place_buttons()
        self._buttons.move(BUTTONS_LEFT, self._buttons.y())

    def _note_zoom(self) -> None:
        self._is_as_reset = False

    def _fit_new_size(self) -> None:
        if self._is_as_reset:
            self.reset_zoom()
        elif self.boxes is not None:
            self._frame(self.box.viewRect() if self.zoom.is_in else self._whole())
