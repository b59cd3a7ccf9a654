"""The controls that set the decision threshold, by hand or from the cost of each mistake."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox

from workbench.controller.session import Session
from workbench.model.design.design import Decision
from workbench.model.insight.use.threshold import UNSET_THRESHOLD, ThresholdOutcome
from workbench.ui.panels.use.titled import titled
from workbench.ui.widgets import button, label, row, set_quietly, slider
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.number_box import NumberBox

STEPS = 100
LEARNED_DECIMALS = 4
LOWEST_COST = 0.001
HIGHEST_COST = 1e9


def _nearest_step(threshold: float) -> float:
    return min(max(round(STEPS * threshold), 0), STEPS) / STEPS


class ThresholdControls:
    """A drag only previews, since an edit redraws the whole window. Letting go makes the edit."""

    def __init__(self, session: Session, previewed: Callable[[], object]) -> None:
        self._session = session
        self._previewed = previewed
        self._dragged: float | None = None
        self.slider = slider("Decision threshold", STEPS, self._slide)
        self.slider.setTracking(False)
        self.slider.sliderMoved.connect(lambda steps: self.drag_to(steps / STEPS))
        self.slider.sliderReleased.connect(lambda: self._slide(self.slider.sliderPosition()))
        self.typed = NumberBox("Threshold, from 0 to 1", 0, 1, self._set_threshold)
        self.state = label("", "muted")
        self.state.setToolTip("Without a threshold, the design's own rule decides")
        self.clear = button(
            "Clear", self._clear, style="link", hint="Let the design's own rule decide"
        )
        self.miss = NumberBox("Cost of a miss", LOWEST_COST, HIGHEST_COST, self._set_miss_cost)
        self.alarm = NumberBox(
            "Cost of a false alarm", LOWEST_COST, HIGHEST_COST, self._set_alarm_cost
        )
        self.tuned = QCheckBox("Learn the cheapest threshold")
        self.tuned.clicked.connect(self._set_tuned)
        self.threshold_row = row(
            titled("Threshold", self.typed), (self.slider, 1), self.state, self.clear
        )
        self.cost_row = Flow(
            titled("A miss costs", self.miss),
            titled("A false alarm costs", self.alarm),
            self.tuned,
            spacing=10,
        )

    @property
    def decision(self) -> Decision:
        """The design's, or what it would be if the drag ended here."""
        decision = self._session.design.decision
        if self._dragged is None:
            return decision
        return replace(decision, threshold=self._dragged, tuned=False)

    def show(self, outcome: ThresholdOutcome) -> None:
        decision = self.decision
        threshold = outcome.threshold if decision.tuned else decision.threshold
        shown = UNSET_THRESHOLD if threshold is None else threshold
        set_quietly(self.slider, round(STEPS * shown))
        self.typed.show_value(round(shown, LEARNED_DECIMALS) if decision.tuned else shown)
        self.state.setText("" if decision.applies else "not set")
        self.clear.setEnabled(decision.applies)
        self.miss.show_value(decision.miss_cost)
        self.alarm.show_value(decision.false_alarm_cost)
        self.tuned.setChecked(decision.tuned)

    def drag_to(self, threshold: float) -> None:
        self._dragged = _nearest_step(threshold)
        self._previewed()

    def move_to(self, threshold: float) -> None:
        self._set_threshold(_nearest_step(threshold))

    def _slide(self, steps: int) -> None:
        self._set_threshold(steps / STEPS)

    def _set_threshold(self, threshold: float) -> None:
        self._dragged = None
        self._edit(gesture="threshold", threshold=threshold, tuned=False)
        self._previewed()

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
