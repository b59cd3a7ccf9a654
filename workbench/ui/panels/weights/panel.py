"""The Sample weights panel: any AdaBoost block, round by round and row by row."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QHideEvent

from workbench.controller.live import Live
from workbench.controller.result_source import ResultSource
from workbench.controller.session import NO_ROWS
from workbench.controller.trainer import Trainer
from workbench.model.insight.weights.boosting import Boosting, boostings_of, rounds_so_far
from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.listing import WeightedRows
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.weights.by_round import WeightsByRound
from workbench.ui.panels.weights.row_map import Drawing, WeightsMap
from workbench.ui.panels.weights.table import WeightsTable
from workbench.ui.views.player import RoundPlayer
from workbench.ui.widgets import Choice, Readout, column, row, tip

ROUND_HINT = (
    "Error is the share of the weight that this round's learner missed. The lower it is, the more "
    "say (α) the learner gets in the final vote, and the more weight its missed rows gain."
)
HOW_TO_FOLLOW = "Click a row, or draw a loop around several, to follow their weights."
HOW_TO_BEGIN = (
    "Add AdaBoost to the design and press Train to see which rows it weighs most, "
    "and which labels look wrong."
)


class RoundOnShow(NamedTuple):
    """All that changes with the slider. One job prepares it, so that the parts agree."""

    frame: Frame
    drawing: Drawing | None
    listing: WeightedRows
    arithmetic: str


class WeightsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.block = Choice("AdaBoost block", self.invalidate, characters=10)
        self.player = RoundPlayer(
            self, moved=self.invalidate, is_growing=lambda: trainer.live is not None
        )
        self.slider = self.player.slider
        self.round = Readout("", "heading")
        self.round.setMinimumWidth(self.fontMetrics().horizontalAdvance("Round 000 of 000") + 20)
        self.words = Readout("", "muted")
        self.arithmetic = Readout(HOW_TO_FOLLOW, "muted")
        self.map = WeightsMap(self)
        self.by_round = WeightsByRound(self, go_to_round=self.slider.setValue)
        self.table = WeightsTable(self)
        self.frame: Frame | None = None
        self._selected: Array = NO_ROWS  # dataset rows
        self._followed: Array = NO_ROWS  # the same, heaviest first, once they are ranked
        self._framing = self.background()
        self._ranking = self.background()
        self._progress_drawn = Watch()
        self._boosting_drawn = Watch()
        self._selection_drawn = Watch()
        self._arrange()
        trainer.progressed.connect(self._follow_training)
        self.session.block_selected.connect(self._follow_designer)

    def _arrange(self) -> None:
        head = row(
            self.block,
            self.player.button,
            self.round,
            (self.slider, 2),
            (self.words, 5),
            self.table.export,
        )
        body = row(
            (self.map.widget, 10), (self.by_round.widget, 8), (self.table.widget, 11), spacing=12
        )
        layout = column(head, (body, 1), self.arithmetic, spacing=3)
        self.fill(layout, self.trainer.run_changed, self.session.rows_selected)

    def _training(self) -> Live | Run | None:
        """The one in progress, as soon as it has a round to show."""
        live = self.trainer.live
        return live if live and rounds_so_far(live) else self.trainer.run

    def source(self) -> ResultSource:
        return ResultSource.of(self.session, self._training())

    def draw(self) -> str | None:
        training = self._training()
        boostings = boostings_of(training) if training else {}
        if not boostings:
            return self._draw_nothing()
        self.block.offer((uid, boosting.title) for uid, boosting in boostings.items())
        self.block.setVisible(len(boostings) > 1)
        boosting = boostings[self.block.value]
        is_new_history = self._boosting_drawn.changed(boosting)
        if is_new_history:
            self._framing.cancel()
        round_count = boosting.round_count
        self.player.set_round_count(round_count, is_new_history=is_new_history)
        self.round.setText(f"Round {self.slider.value()} of {round_count}")
        self._follow_selection(boosting)
        self.map.follow(boosting)
        self.by_round.follow(boosting, self._followed)
        self.table.follow(
            boosting,
            selected=self._selected,
            ranked=self._followed,
            is_finished=training is self.trainer.run,
        )
        self._request_round(boosting)
        return None

    def _draw_nothing(self) -> str:
        self._framing.cancel()
        self.by_round.stop()
        self.table.stop()
        if any(block.kind == "adaboost" for block in self.session.design.blocks()):
            return self.untrained("the weight that AdaBoost gives each row, round by round")
        return HOW_TO_BEGIN

    def _follow_selection(self, boosting: Boosting) -> None:
        """Rows are ranked once, at the round on show, so that scrubbing follows the same ones."""
        table_rows = self.selected_rows()
        if not self._selection_drawn.changed(boosting, table_rows.tobytes()):
            return
        self._ranking.cancel()
        self._selected = boosting.dataset_rows(table_rows)
        if len(self._selected) <= 1:
            self._followed = self._selected
            return
        self._followed = NO_ROWS
        rank = partial(boosting.heaviest_first, self._selected, self.slider.value())
        self._ranking.start(rank, self._follow_rows)

    def _follow_rows(self, heaviest_first: Array) -> None:
        self._followed = heaviest_first
        self.invalidate()

    def _request_round(self, boosting: Boosting) -> None:
        rounds = self.slider.value()
        followed = self._followed
        prepare_drawing = self.map.preparer()
        prepare_listing = self.table.preparer(boosting)

        def work() -> RoundOnShow:
            frame = boosting.frame(rounds)
            arithmetic = HOW_TO_FOLLOW
            if len(followed):
                arithmetic = boosting.update_in_words(rounds, followed[0])
            return RoundOnShow(
                frame=frame,
                drawing=prepare_drawing(frame),
                listing=prepare_listing(frame),
                arithmetic=arithmetic,
            )

        self._framing.follow(work, partial(self._show_round, self.source()))

    def _show_round(self, source: ResultSource, shown: RoundOnShow) -> None:
        self.frame = shown.frame
        self.words.setText(shown.frame.words)
        self.words.setToolTip(tip(f"{shown.frame.words}\n\n{ROUND_HINT}"))
        self.arithmetic.setText(shown.arithmetic)
        self.map.show(shown.drawing)
        self.by_round.show_round(shown.frame)
        self.table.show(shown.listing, source.row_edits())

    def _follow_training(self) -> None:
        """Redrawing a million rows takes cores from the training, so do it only for new rounds."""
        live = self.trainer.live
        if live and self._progress_drawn.changed(live.started, rounds_so_far(live)):
            self.invalidate()

    def _follow_designer(self) -> None:
        self.block.offer(self.block.options, self.session.selected)
        self.invalidate()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.player.pause()
