"""The right of the Combine panel: the threshold, coverage against accuracy, or the experts' map."""

from __future__ import annotations

from enum import Enum

from workbench.model.insight.inside.agreement import Agreement, agreement_of
from workbench.model.insight.inside.ensemble import Ensemble
from workbench.model.insight.inside.experts import experts_map
from workbench.model.insight.use.threshold import (
    ThresholdCurves,
    threshold_curves,
    threshold_outcome,
)
from workbench.model.training.run import Run
from workbench.ui import theme
from workbench.ui.panels.inside.threshold import ThresholdControls
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.widgets import Choice, section

THRESHOLD_TICKS = (0, 0.25, 0.5, 0.75, 1)
THRESHOLD_AXIS_END = 1.32  # so that the legend stands clear of the curves


class Shown(Enum):
    EXPERTS = "Which expert rules where"
    THRESHOLD = "Decision threshold"
    COVERAGE = "Coverage against accuracy"


def _views_for(ensemble: Ensemble) -> list[Shown]:
    views = []
    if ensemble.is_mixture:
        views.append(Shown.EXPERTS)
    if len(ensemble.target.class_names) == 2:
        views.append(Shown.THRESHOLD)
    if ensemble.target.has_classes and len(ensemble.member_uids) > 1:
        views.append(Shown.COVERAGE)
    return views


def _experts_cloud(run: Run) -> tuple[Cloud, Look]:
    cloud = Cloud(experts_map(run))
    return cloud, cloud.look()


class DecisionView:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.plot = RowPlot("Decision", panel)
        self.view = Choice("What to show", panel.invalidate, "heading")
        self.controls = ThresholdControls(panel.session)
        self.slider = self.controls.slider
        self.widget = section(self.view, (self.plot, 1), self.controls.widget)
        self._plotting = panel.background()
        self._run_drawn = Watch()
        self._view_drawn = Watch()

    @property
    def has_view(self) -> bool:
        return bool(self.view.options)

    def follow(self, run: Run, ensemble: Ensemble) -> None:
        self.view.offer((view, view.value) for view in _views_for(ensemble))
        view = self.view.value
        self.widget.setVisible(self.has_view)
        self.controls.widget.setVisible(view is Shown.THRESHOLD)
        if view is Shown.THRESHOLD:
            self.controls.show(threshold_outcome(run))
        if self.has_view and self._run_drawn.changed(run, view):
            self._request_plot(run, view)

    def _request_plot(self, run: Run, view: Shown) -> None:
        # While a slider moves, a late plot is better than none; another view's is not.
        if self._view_drawn.changed(view, self._panel.source()):
            self._plotting.cancel()
        if view is Shown.EXPERTS:
            self._plotting.follow(lambda: _experts_cloud(run), self._show_experts)
        elif view is Shown.THRESHOLD:
            self._plotting.follow(lambda: threshold_curves(run), self._show_threshold)
        else:
            self._plotting.follow(lambda: agreement_of(run), self._show_coverage)

    def _show_experts(self, drawn: tuple[Cloud, Look]) -> None:
        cloud, look = drawn
        self.plot.show_cloud(cloud, look)
        self.plot.show_keys()

    def _show_threshold(self, curves: ThresholdCurves) -> None:
        plot = self.plot
        plot.begin("Threshold", "Share")
        plot.line(curves.thresholds, curves.recall, theme.SERIES[0], "recall")
        plot.line(curves.thresholds, curves.precision, theme.SERIES[1], "precision")
        plot.line(curves.thresholds, curves.relative_cost, theme.SERIES[2], "cost")
        plot.box.setRange(xRange=(0, THRESHOLD_AXIS_END), yRange=(0, 1), padding=0.02)
        plot.name_ticks("bottom", [(tick, f"{tick:g}") for tick in THRESHOLD_TICKS])
        plot.marker(curves.in_use)
        plot.clicked = lambda x, _y: self.controls.move_to(x)

    def _show_coverage(self, agreement: Agreement) -> None:
        plot = self.plot
        plot.begin("Share of rows answered", "Accuracy on those")
        plot.clicked = None
        plot.line(agreement.coverage, agreement.accuracy, theme.colours.faint)
        levels = range(len(agreement.agreeing))
        for level in levels[-len(theme.SERIES) :]:
            plot.points(
                [agreement.coverage[level]],
                [agreement.accuracy[level]],
                theme.series_colour(level),
                f"{agreement.agreeing[level]} of {agreement.member_count} agree",
                size=10,
            )
