"""A slider for each member's weight in a vote, and one for K where the rule has it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.vote_settings import VoteSettings, vote_settings
from workbench.ui.panels.panel import Watch
from workbench.ui.widgets import (
    HEAVIEST,
    ElidedLabel,
    boxed,
    label,
    replace_content,
    scrolling,
    set_quietly,
    slider,
)

STEPS_PER_UNIT = 100  # of weight
WIDEST_NAME = 160


class SliderLine:
    """A name, a slider and its figure."""

    def __init__(
        self, title: str, *, lowest: int, highest: int, moved: Callable[[int], object]
    ) -> None:
        self.slider = slider(title, highest, moved)
        self.figure = label()
        self.name = ElidedLabel(title)
        self.name.setMaximumWidth(WIDEST_NAME)
        # Raising its minimum moves it, which is no choice of the user's.
        with QSignalBlocker(self.slider):
            self.slider.setMinimum(lowest)

    def show(self, position: int, figure: str) -> None:
        set_quietly(self.slider, position)
        self.figure.setText(figure)


def _grid_of(lines: list[SliderLine]) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 4, 4, 0)
    for position, line in enumerate(lines):
        grid.addWidget(line.name, position, 0)
        grid.addWidget(line.slider, position, 1)
        grid.addWidget(line.figure, position, 2)
    grid.setRowStretch(grid.rowCount(), 1)
    grid.setColumnStretch(1, 1)
    return grid


class VoteSliders:
    """They follow the design and not the run, which is a moment behind while one moves."""

    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self._session = trainer.session
        self.widget = scrolling()
        self.k: SliderLine | None = None
        self.members: dict[str, SliderLine] = {}  # by uid
        self._built = Watch()

    def draw(self, vote_uid: str) -> None:
        design = self._session.design
        vote = vote_settings(design, vote_uid, self._session.task, self._trainer.shown_weights)
        self.widget.setVisible(vote is not None)
        if vote is None:
            return
        if self._built.changed(vote.uid, list(vote.titles.items()), vote.k is None):
            self._build(vote)
        if self.k is not None and vote.k is not None:
            self.k.show(round(vote.k), f"{vote.k:.0f}")
        for uid, weight in vote.weights.items():
            self.members[uid].show(round(weight * STEPS_PER_UNIT), f"{weight:.2f}")

    def _build(self, vote: VoteSettings) -> None:
        lines = []
        self.k = None
        if vote.k is not None:
            set_k = partial(self._set_k, vote.uid)
            self.k = SliderLine(
                "K: how many must agree", lowest=1, highest=len(vote.titles), moved=set_k
            )
            lines.append(self.k)
        self.members = {}
        highest = int(HEAVIEST * STEPS_PER_UNIT)
        for uid, title in vote.titles.items():
            set_weight = partial(self._set_weight, vote.uid, uid)
            self.members[uid] = SliderLine(title, lowest=0, highest=highest, moved=set_weight)
            lines.append(self.members[uid])
        replace_content(self.widget, boxed(_grid_of(lines)))

    def _set_k(self, vote_uid: str, k: int) -> None:
        self._session.edit_block(
            "Change K", vote_uid, lambda vote: vote.with_params(k=k), gesture=(vote_uid, "k")
        )

    def _set_weight(self, vote_uid: str, uid: str, steps: int) -> None:
        shown = self._trainer.shown_weights(vote_uid)
        self._session.set_weight(uid, steps / STEPS_PER_UNIT, shown, gesture=(uid, "slider"))
