"""The Sample weights panel: any AdaBoost block, round by round and row by row."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent

from workbench.controller.live import Live
from workbench.controller.session import NO_ROWS
from workbench.controller.trainer import Trainer
from workbench.engine.boosting.history import History
from workbench.model.insight.weight_views import Frame, frame_at, update_in_words
from workbench.model.insight.weights import heaviest_first
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.panels.weights.by_round import WeightsByRound
from workbench.ui.panels.weights.row_map import Drawing, WeightsMap
from workbench.ui.panels.weights.table import WeightsTable
from workbench.ui.widgets import Choice, Readout, button, column, row, slider, tip

PLAY_SECONDS, FASTEST_MS, SLOWEST_MS = 15, 33, 400
WORDS_HINT = (
    "Error is the share of the weight that this round's learner missed. The lower it is, the more say (α) the learner "
    "gets in the final vote, and the more weight its missed rows gain."
)
HINT = "Click a row, or draw a loop around several, to follow their weights."


class WeightsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.block = Choice("AdaBoost block", self.invalidate, characters=10)
        self.play = button("", self.toggle_play, hint="Play or pause the rounds")
        self.play.setAccessibleName("Play or pause")
        self.round, self.slider = Readout("", "heading"), slider("Round", 0, self.invalidate)
        self.round.setMinimumWidth(self.fontMetrics().horizontalAdvance("Round 000 of 000") + 20)
        self.words, self.arithmetic = Readout("", "muted"), Readout(HINT, "muted")
        self.map, self.by_round, self.table = (
            WeightsMap(self),
            WeightsByRound(self, self.slider.setValue),
            WeightsTable(self),
        )
        self.frame: Frame | None = None
        self.chosen: Array = NO_ROWS  # the selected dataset rows
        self.followed: Array = NO_ROWS  # the same, heaviest first, once they are ranked
        self.player = QTimer(self)
        self.player.timeout.connect(self._step)
        self._show_playing()
        head = row(
            self.block, self.play, self.round, (self.slider, 2), (self.words, 5), self.table.export
        )
        body = row(
            (self.map.widget, 10), (self.by_round.widget, 8), (self.table.widget, 11), spacing=12
        )
        self.fill(
            column(head, (body, 1), self.arithmetic, spacing=3),
            trainer.run_changed,
            self.session.rows_selected,
        )
        trainer.progressed.connect(self._follow_training)
        self.session.block_selected.connect(self._follow_designer)

    def _follow_training(self) -> None:
        """Redrawing a million rows takes cores from the training, so do it only for new rounds."""
        live = self.trainer.live
        if live and self.changed("progress", live.started, sum(map(len, live.histories.values()))):
            self.invalidate()

    def _follow_designer(self) -> None:
        self.block.offer(self.block.options, self.session.selected)
        self.invalidate()

    def _show_playing(self) -> None:
        self.play.setIcon(
            theme.glyph("pause" if self.player.isActive() else "play", theme.colours.text)
        )

    def toggle_play(self) -> None:
        if self.player.isActive():
            self.player.stop()
        else:
            if self.slider.value() == self.slider.maximum():
                self.slider.setValue(0)
            self.player.start(
                min(
                    SLOWEST_MS,
                    max(FASTEST_MS, 1000 * PLAY_SECONDS // max(1, self.slider.maximum())),
                )
            )
        self._show_playing()

    def _step(self) -> None:
        if self.slider.value() < self.slider.maximum():
            self.slider.setValue(self.slider.value() + 1)
        elif not self.trainer.live:
            self.toggle_play()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.player.stop()
        self._show_playing()

    def _training(self) -> Live | Run | None:
        live = self.trainer.live
        return live if live and any(live.histories.values()) else self.trainer.run

    def source(self) -> Problem | None:
        training = self._training()
        return training.problem if training else None

    def draw(self) -> str | None:
        run = self.trainer.run
        source = self._training()
        histories = (
            {uid: history for uid, history in source.histories.items() if len(history)}
            if source
            else {}
        )
        if source is None or not histories:
            self.forget("frame", "outline", "paths", "suspects")
            if any(block.kind == "adaboost" for block in self.session.design.blocks()):
                return self.untrained("the weight that AdaBoost gives each row, round by round")
            return (
                "Add AdaBoost to the design and press Train to see which rows it weighs most, "
                "and which labels look wrong."
            )
        titles = source.design.titles(source.problem.task)
        self.block.offer((uid, title) for uid, title in titles.items() if uid in histories)
        self.block.setVisible(len(histories) > 1)
        problem, history = source.problem, histories[self.block.value]
        with QSignalBlocker(self.slider):
            at_end = self.slider.value() == self.slider.maximum()
            self.slider.setMaximum(len(history))
            if self.changed("history", history):
                self.forget("frame")
                at_end = True
            if at_end and not self.slider.isSliderDown() and not self.player.isActive():
                self.slider.setValue(len(history))
        selected = self.selected_rows()
        if self.changed("chosen", history, selected.tobytes()):
            self._choose(problem, history, selected)
        self.map.follow(problem, history)
        self.by_round.follow(problem, history, self.followed)
        self.table.follow(problem, history, self.chosen, self.followed, finished=source is run)
        self.round.setText(f"Round {self.slider.value()} of {len(history)}")
        self._request_frame(problem, history, self.slider.value(), self.followed)
        return None

    def _choose(self, problem: Problem, history: History, selected: Array) -> None:
        """They are ranked once, at the round on show, so that scrubbing follows the same rows."""
        rounds = self.slider.value()
        rows = np.flatnonzero(np.isin(problem.rows, selected, kind="table"))
        self.chosen = rows
        self.followed = rows if len(rows) == 1 else NO_ROWS
        self.forget("ranking")

        def ranked(heaviest: Array) -> None:
            self.followed = heaviest
            self.invalidate()

        if len(rows) > 1:
            self.compute(
                "ranking", lambda: heaviest_first(history, rows, rounds, len(problem.rows)), ranked
            )

    def _request_frame(
        self, problem: Problem, history: History, rounds: int, chosen: np.ndarray
    ) -> None:
        prepare = self.map.painter(problem)

        def work() -> tuple[Frame, Drawing | None, str]:
            frame = frame_at(problem, history, rounds)
            return (
                frame,
                prepare(frame),
                update_in_words(problem, history, rounds, chosen[0]) if len(chosen) else HINT,
            )

        def show(made: tuple[Frame, Drawing | None, str]) -> None:
            self.frame, drawing, arithmetic = made
            self.words.setText(self.frame.words)
            self.words.setToolTip(tip(f"{self.frame.words}\n\n{WORDS_HINT}"))
            self.arithmetic.setText(arithmetic)
            self.map.show(drawing)
            self.by_round.show_round(rounds, self.frame.effective_rows)
            self.table.show(problem, self.frame)

        self.compute("frame", work, show, patient=True)
