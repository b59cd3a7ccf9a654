"""The controls that set the decision threshold, by hand or from the cost of each mistake."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox

from workbench.controller.session import Session
from workbench.model.insight.use.threshold import UNSET_THRESHOLD, ThresholdOutcome
from workbench.ui.widgets import (
    ElidedLabel,
    NumberBox,
    boxed,
    button,
    column,
    label,
    row,
    set_quietly,
    slider,
)

STEPS = 100
LOWEST_COST = 0.001
HIGHEST_COST = 1e9


class ThresholdControls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.slider = slider("Decision threshold", STEPS, self._set_threshold)
        self.figure = label()
        self.outcome = ElidedLabel()
        self.clear = button(
            "Clear", self._clear, style="link", hint="Let the design's own rule decide"
        )
        self.miss = NumberBox("Cost of a miss", LOWEST_COST, HIGHEST_COST, self._set_miss_cost)
        self.alarm = NumberBox(
            "Cost of a false alarm", LOWEST_COST, HIGHEST_COST, self._set_alarm_cost
        )
        self.tuned = QCheckBox("Learn the cheapest threshold")
        self.tuned.clicked.connect(self._set_tuned)
        threshold = row((self.slider, 1), self.figure, self.clear)
        costs = row(
            label("A miss costs", "muted"),
            (self.miss, 1),
            label("a false alarm", "muted"),
            (self.alarm, 1),
            spacing=5,
        )
        self.widget = boxed(column(threshold, self.outcome, costs, self.tuned, spacing=2))

    def show(self, outcome: ThresholdOutcome) -> None:
        decision = self._session.design.decision
        threshold = outcome.threshold if decision.tuned else decision.threshold
        if threshold is None:
            set_quietly(self.slider, round(STEPS * UNSET_THRESHOLD))
            self.figure.setText("rule")
        else:
            set_quietly(self.slider, round(STEPS * threshold))
            self.figure.setText(f"{threshold:.2f}")
        self.clear.setEnabled(decision.applies)
        self.miss.show_value(decision.miss_cost)
        self.alarm.show_value(decision.false_alarm_cost)
        self.tuned.setChecked(decision.tuned)
        self.outcome.setText(
            f"Catches {outcome.recall:.1%} of “{outcome.positive_name}”; "
            f"{outcome.precision:.1%} of alarms are right"
        )

    def move_to(self, threshold: float) -> None:
        self.slider.setValue(round(STEPS * threshold))

    def _set_threshold(self, steps: int) -> None:
        self._edit(gesture="threshold", threshold=steps / STEPS, tuned=False)

    def _clear(self) -> None:
        self._edit(threshold=None, tuned=False)

    def _set_miss_cost(self, cost: float) -> None:
        self._edit(gesture="miss", miss_cost=cost)

    def _set_alarm_cost(self, cost: float) -> None:
        self._edit(gesture="alarm", false_alarm_cost=cost)

    def _set_tuned(self, is_tuned: bool) -> None:
        self._edit(tuned=is_tuned)

    def _edit(self, *, gesture: str | None = None, **changes: Any) -> None:
        design = self._session.design
        if design.root:
            edited = replace(design, decision=replace(design.decision, **changes))
            self._session.edit_design("Change the threshold", edited, gesture=gesture)
