"""The right of the Combine panel: the decision threshold, coverage against accuracy, or the experts' regions."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox

from workbench.evaluation.diagnostics import Sweep, coverage_curve, sweep
from workbench.model.insight.recombination import ruling_experts
from workbench.model.insight.row_map import Axis, axes_for, telling_columns
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    NumberBox,
    boxed,
    button,
    column,
    label,
    row,
    section,
    set_quietly,
    slider,
)


def _experts_cloud(run: Run) -> tuple[Cloud, Look]:
    problem = run.problem
    across, up = axes_for(problem.data, *telling_columns(problem.data))
    if problem.data.X.shape[1] == 1:
        up = Axis(
            problem.setup.target,
            problem.data.y.astype(float),
            list(enumerate(problem.class_names)) or None,
        )
    cloud = Cloud.of(
        across,
        up,
        problem.rows,
        ruling_experts(run),
        [run.titles[m.uid] for m in run.root.active_members],
    )
    return cloud, cloud.look()


class DecisionView:
    def __init__(self, panel: Panel) -> None:
        self.panel, self.session, self.plot = panel, panel.session, RowPlot("Decision", panel)
        self.view = Choice("What to show", panel.invalidate, "heading")
        self.slider = slider(
            "Decision threshold",
            100,
            lambda at: self._decide("threshold", threshold=at / 100, tuned=False),
        )
        self.figure, self.outcome = label(), ElidedLabel()
        self.clear = button(
            "Clear",
            lambda: self._decide(None, threshold=None, tuned=False),
            "link",
            "Let the design's own rule decide",
        )
        self.miss = NumberBox(
            "Cost of a miss", 0.001, 1e9, lambda cost: self._decide("miss", miss_cost=cost)
        )
        self.alarm = NumberBox(
            "Cost of a false alarm",
            0.001,
            1e9,
            lambda cost: self._decide("alarm", false_alarm_cost=cost),
        )
        self.tuned = QCheckBox("Learn the cheapest threshold")
        self.tuned.clicked.connect(lambda on: self._decide(None, tuned=on))
        costs = row(
            label("A miss costs", "muted"),
            (self.miss, 1),
            label("a false alarm", "muted"),
            (self.alarm, 1),
            spacing=5,
        )
        self.controls = boxed(
            column(
                row((self.slider, 1), self.figure, self.clear),
                self.outcome,
                costs,
                self.tuned,
                spacing=2,
            )
        )
        self.widget = section(self.view, (self.plot, 1), self.controls)

    def _decide(self, gesture: str | None, **changes: Any) -> None:
        design = self.session.design
        if design.root:
            self.session.edit_design(
                "Change the threshold",
                replace(design, decision=replace(design.decision, **changes)),
                gesture,
            )

    def follow(self, run: Run) -> bool:
        """Returns whether there is anything to show."""
        panel, data = self.panel, run.problem.data
        views = [("experts", "Which expert rules where")] * (run.root.kind == "experts")
        views += [("threshold", "Decision threshold")] * (data.n_classes == 2)
        views += [("coverage", "Coverage against accuracy")] * bool(
            data.n_classes and len(run.members) > 1
        )
        self.view.offer(views)
        self.widget.setVisible(bool(views))
        self.controls.setVisible(self.view.value == "threshold")
        if self.view.value == "threshold":
            self._show_controls(run)
        if views and panel.changed("decision", run, self.view.value):
            if panel.changed("decision view", self.view.value, run.problem):
                panel.slots["decision"].cancel()
            positive, answers = (
                run.problem.positive,
                [run.results[member.uid].answer for member in run.members],
            )
            work, show = {
                "experts": (lambda: _experts_cloud(run), self._show_experts),
                "threshold": (
                    lambda: sweep(run.result.answer.values[:, positive], run.y == positive),
                    partial(self._show_sweep, run),
                ),
                "coverage": (
                    lambda: coverage_curve(answers, run.y),
                    partial(self._show_coverage, len(answers)),
                ),
            }[self.view.value]
            panel.compute("decision", work, show, patient=True)  # type: ignore[arg-type]
        return bool(views)

    def _show_controls(self, run: Run) -> None:
        decision, scores, name = (
            self.session.design.decision,
            run.result.scores,
            run.problem.class_names[run.problem.positive],
        )
        threshold = run.threshold if decision.tuned else decision.threshold
        set_quietly(self.slider, 50 if threshold is None else round(100 * threshold))
        self.figure.setText("rule" if threshold is None else f"{threshold:.2f}")
        self.clear.setEnabled(decision.applies)
        self.miss.show_value(decision.miss_cost)
        self.alarm.show_value(decision.false_alarm_cost)
        self.tuned.setChecked(decision.tuned)
        self.outcome.setText(
            f"Catches {scores['recall']:.1%} of “{name}”; {scores['precision']:.1%} of alarms are right"
        )

    def _show_sweep(self, run: Run, found: Sweep) -> None:
        plot, decision = self.plot, run.design.decision
        cost = found.misses * decision.miss_cost + found.false_alarms * decision.false_alarm_cost
        plot.begin("Threshold", "Share")
        for at, (name, values) in enumerate(
            (
                ("recall", found.recall),
                ("precision", found.precision),
                ("cost", cost / max(cost.max(), 1e-12)),
            )
        ):
            plot.line(found.threshold, values, theme.SERIES[at], name)
        plot.box.setRange(
            xRange=(0, 1.32), yRange=(0, 1), padding=0.02
        )  # the legend stands clear of the curves
        plot.name_ticks("bottom", [(at / 4, f"{at / 4:g}") for at in range(5)])
        plot.marker(0.5 if run.threshold is None else run.threshold)
        plot.clicked = lambda x, _: self.slider.setValue(round(100 * x))

    def _show_coverage(self, members: int, curve: tuple[Array, Array, Array]) -> None:
        plot, (needed, coverage, accuracy) = self.plot, curve
        plot.begin("Share of rows answered", "Accuracy on those")
        plot.clicked = None
        plot.line(coverage, accuracy, theme.colours.faint)
        for at in np.arange(len(needed))[-len(theme.SERIES) :]:
            plot.points(
                coverage[[at]],
                accuracy[[at]],
                theme.series_colour(at),
                f"{needed[at]} of {members} agree",
                size=10,
            )

    def _show_experts(self, drawn: tuple[Cloud, Look]) -> None:
        self.plot.show_cloud(*drawn)
        self.plot.show_keys()
