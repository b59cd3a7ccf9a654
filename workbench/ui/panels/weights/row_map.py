"""The map of rows in the weights panel."""

from __future__ import annotations

from enum import Enum
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF

from workbench.model.insight.weights.boosting import Boosting
from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.regions import Regions
from workbench.runtime.answer import Array
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.weights.view import Prepare, Show, WeightsSubject
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.widgets import Caption, Choice, boxed, column, label, row

REGION_OPACITY = 45  # of 255
SENTENCE = (
    "Each dot is a row: the larger, the heavier. A speck marks those that this round missed. "
    "Click one, or draw a loop around several."
)


class ShadedBy(Enum):
    ENSEMBLE = "Ensemble so far"
    LEARNER = "This round's learner"
    NONE = "No regions"


class RegionPicture(NamedTuple):
    picture: Array
    area: QRectF


class Drawing(NamedTuple):
    cloud: Cloud
    look: Look
    shade: RegionPicture | None


class WeightsMap:
    """With two inputs the map is the whole plane, shaded. With more, the user picks its axes."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.plot = RowPlot("Rows by weight", panel)
        self.across = Choice("Column across", panel.invalidate, characters=12)
        self.up = Choice("Column up", panel.invalidate, characters=12)
        self.shading = Choice("Decision regions", panel.invalidate)
        self.shading.offer((shading, shading.value) for shading in ShadedBy)
        self._axes = boxed(row(self.across, label("×", "muted"), self.up, spacing=4))
        self.controls = boxed(row(self._axes, self.shading))
        self.widget = boxed(column(Caption(SENTENCE), (self.plot, 1), spacing=0))
        self._cloud: Cloud | None = None
        self._regions: Regions | None = None
        self._placing = panel.background()
        self._axes_offered = Watch()
        self._regions_made = Watch()
        self._cloud_drawn = Watch()

    def follow(self, subject: WeightsSubject) -> Prepare:
        boosting = subject.boosting
        is_planar = boosting.is_planar
        self._offer_axes(boosting)
        self._axes.setVisible(not is_planar)
        self.shading.setVisible(is_planar)
        if self._regions_made.changed(boosting):
            self._regions = boosting.regions() if is_planar else None
        across = 0 if is_planar else self.across.value
        up = 1 if is_planar else self.up.value
        if self._cloud_drawn.changed(self._panel.source(), across, up):
            self._cloud = None
            self._placing.start(lambda: Cloud(boosting.row_map(across, up)), self._show_cloud)
        return self._preparer()

    def _offer_axes(self, boosting: Boosting) -> None:
        choices = boosting.axis_choices
        if self._axes_offered.changed(choices, boosting.target.name):
            across, up = boosting.telling_axes()
            self.across.offer(choices, across)
            self.up.offer(choices, up)

    def _show_cloud(self, cloud: Cloud) -> None:
        self._cloud = cloud
        self.plot.show_cloud(cloud)
        self.plot.show_keys()
        self._panel.invalidate()

    def _preparer(self) -> Prepare:
        cloud = self._cloud
        shading = self.shading.value
        regions = None if shading is ShadedBy.NONE else self._regions

        def prepare(frame: Frame) -> Show:
            if cloud is None:
                return lambda: None
            shade = None
            if regions is not None and frame.rounds:
                groups = regions.groups_at(
                    frame.rounds, whole_ensemble=shading is ShadedBy.ENSEMBLE
                )
                shade = RegionPicture(cloud.tinted(groups, REGION_OPACITY), QRectF(*regions.area))
            look = cloud.look(frame.weight, marked=frame.missed)
            return partial(self._show, Drawing(cloud, look, shade))

        return prepare

    def _show(self, drawing: Drawing) -> None:
        if drawing.cloud is not self._cloud:
            return
        self.plot.show_look(drawing.look)
        if drawing.shade is None:
            self.plot.regions.hide()
        else:
            self.plot.show_regions(drawing.shade.picture, drawing.shade.area)
