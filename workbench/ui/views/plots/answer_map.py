"""A model's answers behind the rows: shaded regions and their boundary, or a number's curve."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QEnterEvent

from workbench.model.insight.inside.plane import Plane
from workbench.model.insight.inside.surface import Surface, surface_of
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.ui import theme
from workbench.ui.views.host import RowPlotHost
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.views.plots.saving import Series

# Opacities, of 255.
FAINTEST_SHADE = 14
DEEPEST_SHADE = 95
MOST_SMALL_RINGS = 5
DOTS_DIFFER = "Each dot has its own values there, so its answer may differ from the one behind it."
SMALLEST_THUMBNAIL = (60, 44)


@dataclass(frozen=True, eq=False, kw_only=True)
class Shade:
    surface: Surface
    picture: Array  # RGBA


class Stage:
    """A plane with its rows, which maps may share. Make it, and its shades, in the background."""

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        row_map = plane.row_map
        if plane.is_curve:  # the height says the number, and colour is left to the curves
            one_group = np.zeros(len(row_map.rows), dtype=int)
            row_map = replace(row_map, group=one_group, group_names=[""], groups_are_ordered=False)
        self.cloud = Cloud(row_map)
        if plane.is_curve:
            self.cloud.colours = [theme.colours.faint]
        self.look = self.cloud.look()
        self.sparse_look = self.cloud.sparse_look()

    def shade(self, answer: Answer, colours: Sequence[str] | None = None) -> Shade:
        """`answer` is for `plane.X`. It needs `colours` if its classes are not the target's."""
        surface = surface_of(self.plane, answer)
        if colours is None:
            colours = theme.RAMP if answer.labels is None else self.cloud.colours
        picture = np.array([[*theme.rgb(colour), 0] for colour in colours], dtype=np.uint8)
        picture = picture[surface.groups]
        opacity = FAINTEST_SHADE + (DEEPEST_SHADE - FAINTEST_SHADE) * surface.strength
        picture[:, :, 3] = np.where(surface.groups == ABSTAIN, 0, opacity)
        return Shade(surface=surface, picture=picture)


class AnswerMap(RowPlot):
    """Call `show_stage`, then `show_shade` as often as the answers change. The zoom stays.

    A `small` one has no axes and no legend, and only a sample of the rows, unless enlarged.
    """

    def __init__(self, name: str, host: RowPlotHost, *, small: bool = False) -> None:
        super().__init__(name, host)
        self.stage: Stage | None = None
        self.shade: Shade | None = None
        self._is_small = small
        self._curves: dict[str, pg.PlotCurveItem] = {}
        if small:
            self.setMinimumSize(*SMALLEST_THUMBNAIL)
            self._buttons.hide()

    @property
    def _is_thumbnail(self) -> bool:
        return self._is_small and self.cover is None

    def show_stage(self, stage: Stage, look: Look | None = None, *, afresh: bool = False) -> None:
        """Nothing is redrawn if it is on show already, unless `afresh`, which drops all lines."""
        if stage is self.stage and not afresh:
            if look is not None:
                self.show_look(look)
            return
        self.stage = stage
        self.shade = None
        self._curves = {}
        usual_look = stage.sparse_look if self._is_small else stage.look
        self.show_cloud(stage.cloud, look or usual_look)
        self._boundary = pg.PlotCurveItem(pen=pg.mkPen(theme.colours.text), antialias=True)
        self.addItem(self._boundary, ignoreBounds=True)
        self.show_keys()
        if self._is_small:
            self._dress_for_size()

    def slide_note(self) -> str:
        held = self.stage.plane.held_in_words() if self.stage else ""
        return f"{held} {DOTS_DIFFER}" if held else ""

    def _dress_for_size(self) -> None:
        is_large = not self._is_thumbnail
        self.plotItem.showAxis("left", is_large)
        self.plotItem.showAxis("bottom", is_large)
        self.legend.setVisible(is_large and bool(self.legend.items))
        self._keep_clear_of_buttons(False)
        if not is_large:
            self.plotItem.layout.setContentsMargins(1, 1, 1, 1)
        self._ring_selection()

    def toggle_fill(self) -> None:
        super().toggle_fill()
        if self._is_small and self.cover is not None:
            self.cover.closed.connect(self._dress_for_size)
            self._dress_for_size()

    def _ring_selection(self) -> None:
        super()._ring_selection()
        if (
            self._is_thumbnail
            and self.dots is not None
            and len(self.dots.ringed) > MOST_SMALL_RINGS
        ):
            self.dots.ringed = self.dots.ringed[:0]  # they would hide the map

    def enterEvent(self, event: QEnterEvent) -> None:
        super().enterEvent(event)
        self._buttons.show()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._buttons.setHidden(self._is_thumbnail)

    def show_shade(self, shade: Shade | None, *, name: str = "", colour: str = "") -> None:
        """None leaves only the rows. Where the plane is a curve, it has that name and colour."""
        self.shade = shade
        if shade is None:
            self.regions.hide()
            self._boundary.setData([], [])
            for curve in self._curves.values():
                curve.setData([], [])
            return
        surface = shade.surface
        if surface.plane.is_curve:
            self.show_curve(
                surface.curve, name=name, colour=colour or theme.colours.text, width=2.5
            )
            return
        self.show_regions(shade.picture, QRectF(*surface.plane.area))
        self._boundary.setData(*surface.boundary.T, connect="pairs")

    def show_curve(self, heights: Array, *, name: str, colour: str, width: float = 1.5) -> None:
        """At `plane.across.middles`. It replaces the curve of the same name."""
        assert self.stage is not None
        places = self.stage.plane.across.middles
        if name not in self._curves:
            self._curves[name] = pg.PlotCurveItem(antialias=True)
            self.addItem(self._curves[name], ignoreBounds=True)
            if name:
                self._add_key(name, self._curves[name])
                self.legend.setVisible(not self._is_thumbnail)
        self._curves[name].setData(places, heights, pen=pg.mkPen(colour, width=width))

    def all_series(self) -> list[Series]:
        curves = [
            Series(name or "answer", *curve.getData()) for name, curve in self._curves.items()
        ]
        return [*curves, *super().all_series()]

    def reset_zoom(self) -> None:
        if self.stage is not None:
            self.box.setRange(QRectF(*self.stage.plane.area), padding=0)

    def describe(self, x: float, y: float) -> str:
        about_rows = super().describe(x, y)
        if self.shade is None:
            return about_rows
        return f"{self.shade.surface.in_words(x, y)} here.\n{about_rows}"
