"""The right of the Combine panel: coverage against accuracy, or the experts' map."""

from __future__ import annotations

from enum import Enum

from workbench.model.insight.inside.agreement import Agreement, agreement_of
from workbench.model.insight.inside.ensemble import Ensemble
from workbench.model.insight.inside.experts import experts_map
from workbench.model.training.run import Run
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.widgets import Choice, section


class Shown(Enum):
    EXPERTS = "Which expert rules where"
    COVERAGE = "Coverage against accuracy"


def _views_for(ensemble: Ensemble) -> list[Shown]:
    views = []
    if ensemble.is_mixture:
        views.append(Shown.EXPERTS)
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
        self.widget = section(self.view, (self.plot, 1))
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
        if self.has_view and self._run_drawn.changed(run, view):
            self._request_plot(run, view)

    def _request_plot(self, run: Run, view: Shown) -> None:
        # While a slider moves, a late plot is better than none; another view's is not.
        if self._view_drawn.changed(view, self._panel.source()):
            self._plotting.cancel()
        if view is Shown.EXPERTS:
            self._plotting.follow(lambda: _experts_cloud(run), self._show_experts)
        else:
            self._plotting.follow(lambda: agreement_of(run), self._show_coverage)

    def _show_experts(self, drawn: tuple[Cloud, Look]) -> None:
        cloud, look = drawn
        self.plot.show_cloud(cloud, look)
        self.plot.show_keys()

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
