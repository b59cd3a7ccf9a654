"""The map of rows in the weights panel."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QLabel, QSizePolicy

from workbench.engine.boosting.history import History
from workbench.model.insight.row_map import PROJECTION, axes_for, telling_columns
from workbench.model.insight.weight_views import Frame, Regions
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.cloud import Cloud, Look, target_edges
from workbench.ui.views.plots.row_plot import MOST_KEYS, RowPlot
from workbench.ui.widgets import Choice, section

REGION_CHOICES = (
    ("ensemble", "Ensemble so far"),
    ("learner", "This round's learner"),
    ("", "No regions"),
)
REGION_ALPHA = 45


class Drawing(NamedTuple):
    cloud: Cloud
    look: Look
    regions: tuple[Array, QRectF] | None


class WeightsMap:
    def __init__(self, panel: Panel) -> None:
        self.panel, self.plot = panel, RowPlot("Rows by weight", panel)
        self.across = Choice("Column across", panel.invalidate, "quiet", 9)
        self.up = Choice("Column up", panel.invalidate, "quiet", 9)
        self.shading = Choice("Decision regions", panel.invalidate, "quiet")
        self.shading.offer(REGION_CHOICES)
        self.key = QLabel()
        self.key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.widget = section(
            "Rows by weight", (self.plot, 1), self.key, beside=[self.across, self.up, self.shading]
        )
        self.cloud: Cloud | None = None
        self.regions: Regions | None = None

    def follow(self, problem: Problem, history: History) -> None:
        panel, planar = self.panel, Regions.possible(problem, history)
        if panel.changed("columns", problem.data.features, problem.setup.target):
            columns = [
                (PROJECTION, "Projection"),
                *enumerate(feature.name for feature in problem.data.features),
            ]
            for choice, column in zip(
                (self.across, self.up), telling_columns(problem.data), strict=True
            ):
                choice.offer(columns, column)
        for choice in (self.across, self.up, self.shading):
            choice.setVisible(planar == (choice is self.shading))
        if panel.changed("regions", history):
            self.regions = Regions(history) if planar else None
        across, up = (0, 1) if planar else (self.across.value, self.up.value)
        if panel.changed("cloud", problem, across, up):
            self.cloud = None
            panel.compute(
                "cloud",
                lambda: Cloud.by_target(*axes_for(problem.data, across, up), problem),
                self._placed,
            )

    def _placed(self, cloud: Cloud) -> None:
        self.cloud = cloud
        self.plot.show_cloud(cloud)
        entries = [
            (name, colour) for name, colour in zip(cloud.names, cloud.colours, strict=True) if name
        ]
        keys = [
            f'<span style="color:{colour}">●</span>&nbsp;{html.escape(name[:18])}'
            for name, colour in entries
        ]
        missed = f'<span style="color:{theme.colours.muted}">· missed this round</span>'
        self.key.setText(
            "<qt>"
            + " &nbsp; ".join(
                [*(keys if len(keys) <= MOST_KEYS else ["Colour is the class."]), missed]
            )
        )
        self.key.setToolTip("<qt>" + " &nbsp; ".join(keys))
        self.panel.invalidate()

    def painter(self, problem: Problem) -> Callable[[Frame], Drawing | None]:
        """A function that prepares a frame's picture, off the GUI thread."""
        cloud, regions, shading = self.cloud, self.regions, self.shading.value

        def prepare(frame: Frame) -> Drawing | None:
            if cloud is None:
                return None
            shaded = None
            if regions is not None and shading and frame.rounds:
                said = regions.at(frame.rounds, shading == "ensemble")
                groups = (
                    said if problem.data.n_classes else np.searchsorted(target_edges(problem), said)
                )
                colours = np.array(
                    [[*theme.rgb(colour), REGION_ALPHA] for colour in cloud.colours], dtype=np.uint8
                )
                shaded = colours[groups], QRectF(*regions.low, *(regions.high - regions.low))
            return Drawing(cloud, cloud.look(frame.weight, frame.missed), shaded)

        return prepare

    def show(self, drawing: Drawing | None) -> None:
        if drawing is not None and drawing.cloud is self.cloud:
            self.plot.show_look(drawing.look)
            self.plot.regions.setVisible(drawing.regions is not None)
            if drawing.regions is not None:
                self.plot.regions.setImage(
                    drawing.regions[0], autoLevels=False, rect=drawing.regions[1]
                )
