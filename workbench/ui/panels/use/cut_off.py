"""The decision threshold: what each one catches, and what it costs."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.target import target_of
from workbench.model.insight.use.threshold import (
    ThresholdCurves,
    threshold_curves,
    threshold_outcome,
)
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.use.threshold_controls import ThresholdControls
from workbench.ui.views.plots.plot import Plot
from workbench.ui.widgets import column

THRESHOLD_TICKS = (0, 0.25, 0.5, 0.75, 1)
THRESHOLD_AXIS_END = 1.32  # so that the legend stands clear of the curves
NEEDS_TWO_CLASSES = "A cut-off is for a yes/no question. Choose a target with two classes."


class CutOffPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.plot = Plot("Decision threshold", self)
        self.controls = ThresholdControls(self.session)
        self._plotting = self.background()
        self._run_drawn = Watch()
        self.fill(column((self.plot, 1), self.controls.widget), trainer.run_changed, trainer.began)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("what each cut-off catches and costs")
        if len(target_of(run).class_names) != 2:
            return NEEDS_TWO_CLASSES
        self.controls.show(threshold_outcome(run))
        if self._run_drawn.changed(run):
            self._plotting.follow(lambda: threshold_curves(run), self._show_curves)
        return None

    def _show_curves(self, curves: ThresholdCurves) -> None:
        plot = self.plot
        plot.begin("Threshold", "Share")
        plot.line(curves.thresholds, curves.recall, theme.SERIES[0], "recall")
        plot.line(curves.thresholds, curves.precision, theme.SERIES[1], "precision")
        plot.line(curves.thresholds, curves.relative_cost, theme.SERIES[2], "cost")
        plot.box.setRange(xRange=(0, THRESHOLD_AXIS_END), yRange=(0, 1), padding=0.02)
        plot.name_ticks("bottom", [(tick, f"{tick:g}") for tick in THRESHOLD_TICKS])
        plot.marker(curves.in_use)
        plot.clicked = lambda x, _y: self.controls.move_to(x)
