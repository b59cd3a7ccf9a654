"""The decision threshold: what each one catches, and what it costs."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.target import target_of
from workbench.model.insight.use.threshold import (
    UNSET_THRESHOLD,
    ThresholdOutcome,
    learned_threshold_in_words,
    threshold_curves,
    threshold_outcome,
)
from workbench.runtime.figures import show_number, show_total
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.use.threshold_controls import ThresholdControls
from workbench.ui.panels.use.threshold_plot import ThresholdPlot
from workbench.ui.views.tables.field_view import ROW_HEIGHT, FieldView
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import Readout, column, label

NEEDS_TWO_CLASSES = "A threshold is for a yes/no question. Choose a target with two classes."
AWAITS_TRAINING = "Press Train to learn the cheapest threshold."
COUNTS_HEIGHT = 3 * ROW_HEIGHT + 8


def _outcome_in_words(outcome: ThresholdOutcome) -> str:
    if outcome.awaits_training:
        return AWAITS_TRAINING
    caught = outcome.totals.caught
    flags = f"Flags {_counted(outcome.flagged, 'held-out row')}"
    if outcome.weight:
        flags = f"Weighted by '{outcome.weight}': flags {show_total(outcome.flagged)}"
    return (
        f"{flags}, and catches {show_total(caught)} of the "
        f"{show_total(outcome.positives)} “{outcome.positive_name}” "
        f"({caught / (outcome.positives or 1):.0%}). "
        f"The mistakes cost {show_number(outcome.cost)}."
    )


def _counted(total: float, noun: str) -> str:
    return f"1 {noun}" if total == 1 else f"{show_total(total)} {noun}s"


def _count_fields(outcome: ThresholdOutcome) -> list[Field]:
    totals = outcome.totals
    flagged = [
        f"{show_total(totals.caught)} caught",
        _counted(totals.false_alarms, "false alarm"),
    ]
    not_flagged = [
        f"{show_total(totals.missed)} missed",
        f"{show_total(totals.left_alone)} rightly left alone",
    ]
    return [
        text_field("Actual", [outcome.positive_name, "The others"]),
        text_field("Flagged", flagged, right=True),
        text_field("Not flagged", not_flagged, right=True),
        number_field("Cost", [outcome.cost_of_misses, outcome.cost_of_false_alarms]),
    ]


class CutOffPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.controls = ThresholdControls(self.session, self.invalidate)
        self.plot = ThresholdPlot(
            self, dragged=self.controls.drag_to, dropped=self.controls.move_to
        )
        self.words = Readout()
        self.why_learned = label("", "muted", wrap=True)
        self.counts = FieldView("What the threshold catches. Click a count for its rows", stretch=0)
        self.counts.setFixedHeight(COUNTS_HEIGHT)
        self.counts.setSelectionBehavior(FieldView.SelectionBehavior.SelectItems)
        self.counts.picked.connect(self._select_count)
        self.outcome: ThresholdOutcome | None = None
        self._plotting = self.background()
        self._counting = self.background()
        self._drawn = Watch()
        self._curves_drawn = Watch()
        layout = column(
            self.controls.threshold_row,
            (self.plot, 1),
            self.words,
            self.counts,
            self.controls.cost_row,
            self.why_learned,
            spacing=4,
        )
        self.fill(layout, trainer.run_changed, trainer.began)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("what each threshold catches and costs")
        if len(target_of(run).class_names) != 2:
            return NEEDS_TWO_CLASSES
        decision = self.controls.decision
        self.why_learned.setText(learned_threshold_in_words(run))
        if self._drawn.changed(run, decision):
            self._counting.follow(lambda: threshold_outcome(run, decision), self._show_outcome)
        if self._curves_drawn.changed(run, decision.miss_cost, decision.false_alarm_cost):
            self._plotting.follow(lambda: threshold_curves(run, decision), self.plot.show_curves)
        return None

    def _show_outcome(self, outcome: ThresholdOutcome) -> None:
        self.outcome = outcome
        self.controls.show(outcome)
        self.why_learned.setVisible(self.controls.decision.tuned and not outcome.awaits_training)
        threshold = outcome.threshold
        self.plot.in_use.setValue(UNSET_THRESHOLD if threshold is None else threshold)
        self.words.setText(_outcome_in_words(outcome))
        self.counts.show_items(_count_fields(outcome), 2)

    def _select_count(self) -> None:
        outcome = self.outcome
        if outcome is None:
            return
        rows_by_cell = {
            (0, 1): outcome.caught,
            (0, 2): outcome.missed,
            (1, 1): outcome.false_alarms,
            (1, 2): outcome.left_alone,
        }
        index = self.counts.currentIndex()
        rows = rows_by_cell.get((index.row(), index.column()))
        if rows is not None:
            self.select_rows(rows)
