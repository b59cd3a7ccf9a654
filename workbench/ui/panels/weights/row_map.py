"""The map of rows in the weights panel."""

from __future__ import annotations

import html
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QLabel, QSizePolicy

from workbench.model.insight.weights.boosting import Boosting
from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.regions import Regions
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import MOST_KEYS, RowPlot
from workbench.ui.widgets import Choice, section

REGION_OPACITY = 45  # of 255
LONGEST_KEY = 18


class Shading(Enum):
    ENSEMBLE = "Ensemble so far"
    LEARNER = "This round's learner"
    NONE = "No regions"


class Shade(NamedTuple):
    picture: Array
    area: QRectF


class Drawing(NamedTuple):
    cloud: Cloud
    look: Look
    shade: Shade | None


def _coloured(text: str, colour: str) -> str:
    return f'<span style="color:{colour}">{text}</span>'


def _side_by_side(keys: list[str]) -> str:
    return "<qt>" + " &nbsp; ".join(keys)


class WeightsMap:
    """With two inputs the map is the whole plane, shaded. With more, the user picks its axes."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.plot = RowPlot("Rows by weight", panel)
        self.across = Choice("Column across", panel.invalidate, "quiet", characters=9)
        self.up = Choice("Column up", panel.invalidate, "quiet", characters=9)
        self.shading = Choice("Decision regions", panel.invalidate, "quiet")
        self.shading.offer((shading, shading.value) for shading in Shading)
        self.key = QLabel()
        self.key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        choices = [self.across, self.up, self.shading]
        self.widget = section("Rows by weight", (self.plot, 1), self.key, beside=choices)
        self._cloud: Cloud | None = None
        self._regions: Regions | None = None
        self._placing = panel.background()
        self._axes_offered = Watch()
        self._regions_made = Watch()
        self._cloud_drawn = Watch()

    def follow(self, boosting: Boosting) -> None:
        is_planar = boosting.is_planar
        self._offer_axes(boosting)
        self.across.setVisible(not is_planar)
        self.up.setVisible(not is_planar)
        self.shading.setVisible(is_planar)
        if self._regions_made.changed(boosting):
            self._regions = boosting.regions() if is_planar else None
        across = 0 if is_planar else self.across.value
        up = 1 if is_planar else self.up.value
        if self._cloud_drawn.changed(self._panel.source(), across, up):
            self._cloud = None
            self._placing.start(lambda: Cloud(boosting.row_map(across, up)), self._show_cloud)

    def _offer_axes(self, boosting: Boosting) -> None:
        choices = boosting.axis_choices
        if self._axes_offered.changed(choices, boosting.target.name):
            across, up = boosting.telling_axes()
            self.across.offer(choices, across)
            self.up.offer(choices, up)

    def _show_cloud(self, cloud: Cloud) -> None:
        self._cloud = cloud
        self.plot.show_cloud(cloud)
        keys = [
            f"{_coloured('●', colour)}&nbsp;{html.escape(name[:LONGEST_KEY])}"
            for name, colour in cloud.named_colours()
        ]
        shown_keys = keys if len(keys) <= MOST_KEYS else ["Colour is the class."]
        missed = _coloured("· missed this round", theme.colours.muted)
        self.key.setText(_side_by_side([*shown_keys, missed]))
        self.key.setToolTip(_side_by_side(keys))
        self._panel.invalidate()

    def preparer(self) -> Callable[[Frame], Drawing | None]:
        """A function that prepares a frame's picture off the GUI thread, as the map is set now."""
        cloud = self._cloud
        shading = self.shading.value
        regions = None if shading is Shading.NONE else self._regions

        def prepare(frame: Frame) -> Drawing | None:
            if cloud is None:
                return None
            shade = None
            if regions is not None and frame.rounds:
                groups = regions.groups_at(frame.rounds, whole_ensemble=shading is Shading.ENSEMBLE)
                shade = Shade(cloud.tinted(groups, REGION_OPACITY), QRectF(*regions.area))
            return Drawing(cloud, cloud.look(frame.weight, marked=frame.missed), shade)

        return prepare

    def show(self, drawing: Drawing | None) -> None:
        if drawing is None or drawing.cloud is not self._cloud:
            return
        self.plot.show_look(drawing.look)
        if drawing.shade is None:
            self.plot.regions.hide()
        else:
            self.plot.show_regions(drawing.shade.picture, drawing.shade.area)
