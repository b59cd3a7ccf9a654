"""The Sample weights panel: views of one AdaBoost block, which share a round and a selection."""

from __future__ import annotations

from enum import Enum
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton

from workbench.controller.live import Live
from workbench.controller.result_source import ResultSource
from workbench.controller.session import NO_ROWS
from workbench.controller.trainer import Trainer
from workbench.model.insight.weights.boosting import Boosting, boostings_of, rounds_so_far
from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.listing import Listed
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.weights.by_round import WeightsByRound
from workbench.ui.panels.weights.row_map import WeightsMap
from workbench.ui.panels.weights.shares import ColumnView, GroupsView, TargetView
from workbench.ui.panels.weights.table import WeightsTable
from workbench.ui.panels.weights.view import Show, WeightsSubject, WeightsView
from workbench.ui.views.player import RoundPlayer
from workbench.ui.widgets import Choice, Readout, boxed, button, column, row, tip
from workbench.ui.widgets.flow import Flow

ROUND_HINT = (
    "Error is the share of the weight that this round's learner missed. The lower it is, the more "
    "say (α) the learner gets in the final vote, and the more weight its missed rows gain."
)
LEARNER = "This round's learner: "
HOW_TO_FOLLOW = (
    "Click a bar, a dot or a row to select rows, and see how this round changed the heaviest."
)
HOW_TO_BEGIN = (
    "Add AdaBoost to the design and press Train to see which rows it weighs most, "
    "and which labels look wrong."
)


class Shown(Enum):
    GROUPS = "Who gets it"
    TARGET = "By class"
    COLUMN = "By column"
    MAP = "Map"
    ROUNDS = "Rounds"
    ROWS = "Heaviest rows"


class RoundOnShow(NamedTuple):
    """All that changes with the slider. One job prepares it, so that the parts agree."""

    frame: Frame
    show_view: Show
    arithmetic: str


class WeightsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.block = Choice("AdaBoost block", self.invalidate, characters=12)
        self.player = RoundPlayer(
            self, moved=self.invalidate, is_growing=lambda: trainer.live is not None
        )
        self.slider = self.player.slider
        self.round = Readout("", "heading")
        self.round.setMinimumWidth(self.fontMetrics().horizontalAdvance("Round 000 of 000") + 20)
        self.words = Readout("", "muted")
        self.arithmetic = Readout(HOW_TO_FOLLOW, "muted")
        self.list_selected = button("", self._list_selected, "link", "List them, heaviest first")
        self.groups = GroupsView(self)
        self.by_target = TargetView(self)
        self.by_column = ColumnView(self)
        self.map = WeightsMap(self)
        self.by_round = WeightsByRound(self, go_to_round=self.slider.setValue)
        self.table = WeightsTable(self)
        self._views: dict[Shown, WeightsView] = {
            Shown.GROUPS: self.groups,
            Shown.TARGET: self.by_target,
            Shown.COLUMN: self.by_column,
            Shown.MAP: self.map,
            Shown.ROUNDS: self.by_round,
            Shown.ROWS: self.table,
        }
        self.buttons = {shown: self._button_for(shown) for shown in Shown}
        self.shown = Shown.GROUPS
        self.frame: Frame | None = None
        self._has_chosen = False
        self._boosting: Boosting | None = None
        self._selected: Array = NO_ROWS  # dataset rows
        self._followed: Array = NO_ROWS  # the same, heaviest first, once they are ranked
        self._framing = self.background()
        self._ranking = self.background()
        self._progress_drawn = Watch()
        self._selection_drawn = Watch()
        self._block_followed = Watch()
        self._arrange()
        self._show_view(self.shown)
        trainer.progressed.connect(self._follow_training)
        self.session.block_selected.connect(self._on_block_selected)

    def _button_for(self, shown: Shown) -> QPushButton:
        view_button = button(shown.value, partial(self.choose, shown), "view")
        view_button.setCheckable(True)
        return view_button

    def _arrange(self) -> None:
        views = self._views.values()
        controls = boxed(row(*(view.controls for view in views)))
        head = Flow(*self.buttons.values(), at_right=controls, spacing=4)
        rounds = row(self.player.button, self.round, (self.slider, 1), self.block)
        editor = self.table.editor
        foot = Flow(
            editor.exclude,
            editor.correct,
            self.list_selected,
            editor.restore,
            at_right=self.table.export,
        )
        layout = column(
            boxed(head),
            rounds,
            self.words,
            *((view.widget, 1) for view in views),
            self.arithmetic,
            boxed(foot),
            spacing=3,
        )
        self.fill(layout, self.trainer.run_changed, self.session.rows_selected)

    def choose(self, shown: Shown) -> None:
        self._has_chosen = True
        self._show_view(shown)
        self.invalidate()

    def _show_view(self, shown: Shown) -> None:
        self.shown = shown
        # Two at once would squeeze each other, so the rest are hidden first.
        for candidate in sorted(Shown, key=lambda candidate: candidate is shown):
            view = self._views[candidate]
            self.buttons[candidate].setChecked(candidate is shown)
            view.widget.setVisible(candidate is shown)
            view.controls.setVisible(candidate is shown)

    def _list_selected(self) -> None:
        self.table.filter.offer(self.table.filter.options, Listed.SELECTED)
        self.choose(Shown.ROWS)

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
        self._offer_blocks(boostings)
        boosting = self._adopt(boostings[self.block.value])
        self.round.setText(f"Round {self.slider.value():,} of {self.slider.maximum():,}")
        self._follow_selection(boosting)
        subject = WeightsSubject(
            boosting=boosting,
            is_finished=training is self.trainer.run,
            selected=self._selected,
            ranked=self._followed,
        )
        self.table.judge(subject)
        self._request_round(subject)
        return None

    def _offer_blocks(self, boostings: dict[str, Boosting]) -> None:
        """The selected AdaBoost, or the one that the selected block is in, once it has a round."""
        design = self.session.design
        selected = self.session.selected
        holders = [
            block.uid
            for block in design.blocks()
            if block.uid in boostings and any(inner.uid == selected for inner in block.walk())
        ]
        innermost = holders[-1:]
        preferred = innermost if self._block_followed.changed(innermost) else []
        self.block.offer(((uid, each.title) for uid, each in boostings.items()), *preferred)
        self.block.setVisible(len(boostings) > 1)

    def _adopt(self, boosting: Boosting) -> Boosting:
        """Returns the one already on show if it is the same, since that has kept its work."""
        earlier = self._boosting
        if earlier is not None and earlier == boosting:
            self.player.set_round_count(earlier.round_count, is_new_history=False)
            return earlier
        self._boosting = boosting
        self._framing.cancel()
        self.player.set_round_count(boosting.round_count, is_new_history=True)
        has_classes = boosting.target.has_classes
        self.buttons[Shown.TARGET].setText(Shown.TARGET.value if has_classes else "By target")
        if not self._has_chosen:
            self._show_view(Shown.MAP if boosting.is_planar else Shown.GROUPS)
        return boosting

    def _draw_nothing(self) -> str:
        self._boosting = None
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
        self.list_selected.setText(f"List the {counted(len(self._selected), 'selected row')}")
        self.list_selected.setVisible(len(self._selected) > 1)
        if len(self._selected) <= 1:
            self._followed = self._selected
            return
        self._followed = NO_ROWS
        rank = partial(boosting.heaviest_first, self._selected, self.slider.value())
        self._ranking.start(rank, self._follow_rows)

    def _follow_rows(self, heaviest_first: Array) -> None:
        self._followed = heaviest_first
        self.invalidate()

    def _request_round(self, subject: WeightsSubject) -> None:
        rounds = self.slider.value()
        prepare_view = self._views[self.shown].follow(subject)

        def work() -> RoundOnShow:
            frame = subject.boosting.frame(rounds)
            arithmetic = HOW_TO_FOLLOW
            if len(subject.ranked):
                arithmetic = subject.boosting.update_in_words(rounds, subject.ranked[0])
            return RoundOnShow(frame=frame, show_view=prepare_view(frame), arithmetic=arithmetic)

        self._framing.follow(work, self._show_round)

    def _show_round(self, shown: RoundOnShow) -> None:
        self.frame = shown.frame
        self.words.setText(
            f"{LEARNER}{shown.frame.words}" if shown.frame.rounds else shown.frame.words
        )
        self.words.setToolTip(tip(f"{shown.frame.words}\n\n{ROUND_HINT}"))
        self.arithmetic.setText(shown.arithmetic)
        shown.show_view()

    def _follow_training(self) -> None:
        """Redrawing a million rows takes cores from the training, so do it only for new rounds."""
        live = self.trainer.live
        if live and self._progress_drawn.changed(live.started, rounds_so_far(live)):
            self.invalidate()

    def _on_block_selected(self) -> None:
        self._block_followed.reset()
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.player.pause()
