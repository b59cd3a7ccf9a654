"""Whether the probabilities mean what they say, and the tick that calibrates them."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.target import target_of
from workbench.model.insight.use.campaign_wording import show_chance
from workbench.model.insight.use.reliability import (
    ChanceBins,
    Reliability,
    reliability_in_words,
    reliability_of,
)
from workbench.runtime.figures import show_total
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import Choice, column, label, row, tick_box

NEEDS_CLASSES = "A number has no probabilities. Choose a target with classes."
CALIBRATE_HINT = (
    "Learns a correction on rows that are held out within training, which takes more fits. "
    "Scores, scored files and exports all use it."
)
NOT_NEEDED = "Nothing here calls for it."
NEEDED = "Tick it to train again with a correction, which exports keep."
IN_USE = "Scores, scored files and exports use the calibrated probabilities."
TRAINING = "Training… This shows the last run until that ends."
AWAITS_TRAINING = "Press Train to apply it. This shows the last run."
TABLE_WIDTH = 350


def _bin_fields(bins: ChanceBins) -> list[Field]:
    intervals = [
        f"{show_chance(low)} to {show_chance(high)}"
        for low, high in zip(bins.low, bins.high, strict=True)
    ]
    came_true = number_field("Came true", bins.came_true, show_chance)
    return [
        number_field("Given", bins.given, show_chance, hint="The mean probability of these rows"),
        came_true._replace(colour=lambda item: theme.colours.error if bins.is_off[item] else None),
        text_field("95% interval", intervals, right=True),
        number_field("Rows", bins.n_rows, show_total),
    ]


def _draw_reliability(plot: Plot, reliability: Reliability) -> None:
    plot.begin(
        "Probability given",
        f"Share that had “{reliability.hit_name}”",
        legend=Corner.BOTTOM_RIGHT,
        across_scale=Scale.PERCENT,
        up_scale=Scale.PERCENT,
    )
    ends = [0, reliability.highest]
    plot.line(ends, ends, theme.colours.muted, "as they say", dashed=True)
    name = "this model"
    if before := reliability.before:
        name = "calibrated"
        plot.line(before.given, before.came_true, theme.SERIES[1], "before", dots=True)
    bins = reliability.bins
    plot.band(bins.given, bins.low, bins.high, theme.SERIES[0], "95% interval")
    plot.line(bins.given, bins.came_true, theme.SERIES[0], name, dots=True)
    plot.colour_key("95% interval", theme.faded(theme.SERIES[0], 0.3), square=True)


class ProbabilitiesPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.verdict = label("", "heading", wrap=True)
        self.plot = Plot("Reliability", self)
        self.table = FieldView("Held-out rows by probability. Click a line for its rows", stretch=2)
        self.table.setFixedWidth(TABLE_WIDTH)
        self.table.picked.connect(self._select_bin)
        self.shown_class = Choice("The class to check", self._choose_class, characters=10)
        self.calibrate = tick_box("Calibrate", clicked=self._calibrate, hint=CALIBRATE_HINT)
        self.state = label("", "muted", wrap=True)
        self.reliability: Reliability | None = None
        self._chosen_class: str | None = None
        self._working = self.background()
        self._drawn = Watch()
        layout = column(
            self.verdict,
            (row((self.plot, 1), self.table), 1),
            row(self.calibrate, (self.state, 1), self.shown_class),
            spacing=5,
        )
        self.fill(layout, trainer.run_changed, trainer.began, trainer.assessed)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("whether the probabilities mean what they say")
        names = target_of(run).class_names
        if not names:
            return NEEDS_CLASSES
        self.calibrate.setChecked(self.session.design.decision.calibrated)
        self.calibrate.setEnabled(self.session.design.root is not None)
        self.shown_class.setVisible(len(names) > 2)
        self.shown_class.offer((name, name) for name in names)
        self.state.setText(self._state_in_words())
        position = names.index(self._chosen_class) if self._chosen_class in names else None
        if self._drawn.changed(run, position):
            self._working.follow(lambda: reliability_of(run, position), self._show)
        return None

    def _show(self, reliability: Reliability) -> None:
        self.reliability = reliability
        self.verdict.setText(reliability_in_words(reliability))
        self.state.setText(self._state_in_words())
        self.shown_class.setCurrentIndex(reliability.position)
        self.table.show_items(_bin_fields(reliability.bins), len(reliability.bins.given))
        _draw_reliability(self.plot, reliability)

    def _state_in_words(self) -> str:
        if self.trainer.live:
            return TRAINING
        if self.reliability is None:
            return ""
        is_calibrated = self.reliability.before is not None
        if is_calibrated != self.session.design.decision.calibrated:
            return AWAITS_TRAINING if self.trainer.stale else ""
        if is_calibrated:
            return IN_USE
        return NEEDED if self.reliability.bins.is_off.any() else NOT_NEEDED

    def _choose_class(self, name: str) -> None:
        self._chosen_class = name
        self.invalidate()

    def _calibrate(self, is_ticked: bool) -> None:
        """Other edits that await training are the user's to start."""
        was_up_to_date = self.trainer.matches
        self.session.calibrate(is_ticked)
        if is_ticked and was_up_to_date and not self.trainer.matches:
            self.trainer.train()

    def _select_bin(self) -> None:
        if self.reliability is not None and self.table.current is not None:
            self.select_rows(self.reliability.rows_in(self.table.current))
