"""What the players of bags and of rounds share: a slider, two pictures, a curve and the words."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum, auto
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QStackedWidget, QWidget

from workbench.controller.live import Live
from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.playing.error_curve import ErrorCurve, error_curve
from workbench.model.insight.inside.subject import Subject
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.nodes.constant import ConstantNode
from workbench.ui.panels.inside.base import PlanePanel
from workbench.ui.panels.inside.playing.pictures import Frame, Painter, rows_alone
from workbench.ui.panels.panel import Watch
from workbench.ui.views.player import RoundPlayer
from workbench.ui.views.plots.answer_map import Stage
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.step_map import Picture, StepMap
from workbench.ui.widgets import Part, Readout, boxed, column, label, row
from workbench.ui.widgets.switch import Switch

NARROW = 620  # below this width the small plots stand under the large one


class Large(StrEnum):
    """What has the large place."""

    OWN = auto()
    SO_FAR = auto()
    COLUMNS = auto()


def _headed(title: Part, content: QWidget) -> QWidget:
    """Its stretch alone decides its size."""
    box = boxed(column(title, (content, 1), spacing=0, margin=2))
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return box


class PlayerPanel(PlanePanel):
    """A subclass makes the painter, draws the lines of the curve, and words how it ended."""

    waits_for_node = False
    unit: str  # what a step is called
    how_it_works: str
    curve_title: str
    offers: ClassVar[Mapping[str, str]]

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.player = RoundPlayer(self, moved=self._ask_for_frame, is_growing=lambda: False)
        self.slider = self.player.slider
        self.slider.setAccessibleName(self.unit)
        self.position = Readout("", "heading")
        widest = self.fontMetrics().horizontalAdvance(f"{self.unit} 0,000 of 0,000")
        self.position.setMinimumWidth(widest)
        self.large_choice = Switch(self.offers, self._show_frame_again)
        self.large_title = Readout("", "heading")
        self.small_title = Readout("", "heading")
        self.large = StepMap(f"{self.unit} by {self.unit.lower()}", self)
        self.small = StepMap(f"{self.unit} by {self.unit.lower()}, small", self, small=True)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.large)
        self.curve = Plot(self.curve_title, self)
        self.curve.clicked = lambda step, _error: self.slider.setValue(round(step))
        self.words = Readout()
        self.ending = label("", "muted", wrap=True)
        self.painter: Painter | None = None
        self.frame: Frame | None = None
        self._marker = self.curve.marker(0)
        self._preparing = self.background()
        self._framing = self.background()
        self.paging = self.background()  # for a large page that is no picture
        self._play_asked = Watch()
        self._fit_played = Watch()
        self._curve_drawn = Watch()
        self._selection_worded = Watch()
        self._arrange()

    def _arrange(self) -> None:
        self.head = row(self.player.button, self.position, (self.slider, 1))
        large_head = row((self.large_title, 1), self.large_choice, spacing=4)
        self._side = column(
            (_headed(self.small_title, self.small), 4),
            (_headed(Readout(self.curve_title, "heading"), self.curve), 5),
        )
        self._body = row((self._side, 3), (_headed(large_head, self.pages), 7))
        how = label(self.how_it_works, "muted", wrap=True)
        self.fill(
            column(how, self.head, (self._body, 1), self.words, self.ending, self.note, spacing=2)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        ways = QBoxLayout.Direction
        is_narrow = self.width() < NARROW
        self._body.setDirection(ways.BottomToTop if is_narrow else ways.LeftToRight)
        self._body.setStretch(0, 5 if is_narrow else 3)
        self._side.setDirection(ways.LeftToRight if is_narrow else ways.TopToBottom)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.player.pause()

    @property
    def training(self) -> Live | Run:
        """What the subject is of."""
        training = self.live or self.trainer.run
        assert training is not None
        return training

    def prepare(self, subject: Subject, stage: Stage) -> partial[Painter]:
        """Work for the background, which must touch nothing of the panel's."""
        raise NotImplementedError

    def draw_lines(self, subject: Subject, curve: ErrorCurve) -> None:
        raise NotImplementedError

    def ending_in_words(self, subject: Subject, curve: ErrorCurve) -> str:
        raise NotImplementedError

    def show_columns(self, number: int) -> None:
        """Fill the large place, if `offers` has the columns."""
        raise NotImplementedError

    def draw_stage(self, subject: Subject, stage: Stage) -> str | None:
        if isinstance(subject.node, ConstantNode):
            return f"{subject.title} gives all of its rows one answer, so has no steps to play."
        self._draw_curve(subject)
        if self._play_asked.changed(subject.node, stage, self.live):
            self._begin(subject, stage)
        if self._selection_worded.changed(self._selected()):
            self._ask_for_frame()
        return None

    def _selected(self) -> int | None:
        selected = self.selected_rows()
        return int(selected[0]) if len(selected) == 1 else None

    def _curves(self, uid: str) -> Mapping[str, Array]:
        training = self.training
        return training.curves(uid) if isinstance(training, Live) else training.curves.get(uid, {})

    def _draw_curve(self, subject: Subject) -> None:
        uid = subject.block.uid
        so_far = self.live.lines.get(uid, {}).values() if self.live else ()
        if not self._curve_drawn.changed(subject, sum(map(len, so_far))):
            return
        curve = error_curve(subject, self._curves(uid))
        self.draw_lines(subject, curve)
        self._marker = self.curve.marker(self.slider.value())
        is_known = subject.node is not None and self.live is None
        self.ending.setText(self.ending_in_words(subject, curve) if is_known else "")

    def _begin(self, subject: Subject, stage: Stage) -> None:
        self._framing.cancel()
        self._preparing.cancel()
        self.player.pause()
        self.painter = None
        self.frame = None
        self.enable_controls(False)
        self.position.setText("")
        self._show_pictures(rows_alone(stage, "The rows"), rows_alone(stage, "The rows"))
        if subject.node is None:
            self.words.setText(f"{subject.title} is being trained, and can then be played.")
            return
        self.words.setText("Working out the steps…")
        is_new_fit = partial(self._fit_played.changed, subject.node)
        self._preparing.start(
            self.prepare(subject, stage), lambda painter: self._take(painter, is_new=is_new_fit())
        )

    def enable_controls(self, is_enabled: bool) -> None:
        for control in (self.player.button, self.slider, self.large_choice):
            control.setEnabled(is_enabled)

    def _take(self, painter: Painter, *, is_new: bool) -> None:
        self.painter = painter
        self.enable_controls(True)
        self.player.set_round_count(painter.play.last, is_new_history=is_new)
        with QSignalBlocker(self.slider):
            self.slider.setMinimum(painter.play.first)
        self._ask_for_frame()

    def _ask_for_frame(self, *_: object) -> None:
        if self.painter is not None:
            work = partial(self.painter.frame, self.slider.value(), self._selected())
            self._framing.follow(work, self._show_frame)

    def _show_frame_again(self, *_: object) -> None:
        self.paging.cancel()
        if self.frame is not None:
            self._show_frame(self.frame)

    def _show_frame(self, frame: Frame) -> None:
        self.frame = frame
        step = frame.step
        self.position.setText(f"{self.unit} {step.number:,} of {self.slider.maximum():,}")
        self.words.setText(step.words)
        self._marker.setValue(step.number)
        large = Large(self.large_choice.value)
        if large is Large.SO_FAR:
            self._show_pictures(frame.so_far, frame.own)
        elif large is Large.OWN or step.alone is None:
            self._show_pictures(frame.own, frame.so_far)
        else:
            self._show_small(frame.own)
            self.show_columns(step.number)

    def _show_pictures(self, large: Picture, small: Picture) -> None:
        self.paging.cancel()
        self.pages.setCurrentWidget(self.large)
        self.large_title.setText(large.title)
        self.large.show_picture(large)
        self._show_small(small)

    def _show_small(self, small: Picture) -> None:
        self.small_title.setText(small.title)
        self.small.show_picture(small)
