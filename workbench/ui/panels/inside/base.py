"""What the views of Inside share: following the selected block, and choosing a plane."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout

from workbench.controller.live import Live
from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.design.design import Block
from workbench.model.insight.inside.plane import PlaneChoice
from workbench.model.insight.inside.subject import Subject, subject_of, subject_so_far
from workbench.model.insight.inside.telling_columns import plane_for
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.answer_map import DOTS_DIFFER, Stage
from workbench.ui.widgets import Choice, ElidedLabel, boxed, label, row, tip

MOST_HELD_IN_TIP = 30
HOLDING = [(False, "Others typical"), (True, "Others as the selected row")]


class InsidePanel(Panel):
    """A view of the selected block, from the run or, while it trains, from the fits so far.

    A subclass sets `shows`, passes its widgets to `fill`, and overrides `draw_subject`.
    """

    shows = "how the selected block works"  # completes "Press Train to see …"
    waits_for_node = True  # if not, it is also drawn while `subject.node` is None

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.subject: Subject | None = None  # the same object until there is something new
        self._subject_found = Watch()

    def fill(self, layout: QLayout, *signals: SignalInstance) -> None:
        trainer = self.trainer
        training = (trainer.run_changed, trainer.began, trainer.progressed, trainer.ended)
        super().fill(layout, *training, self.session.block_selected, *signals)

    @property
    def live(self) -> Live | None:
        return self.trainer.live_design

    def source(self) -> ResultSource:
        return ResultSource.of(self.session, self.live or self.trainer.run)

    def followed_block(self) -> Block | None:
        return self.session.design.find(self.session.selected) or self.session.design.root

    def refresh(self) -> None:
        if self.isVisible():  # else a block that it does not suit may have been selected
            super().refresh()

    def draw(self) -> str | None:
        block = self.followed_block()
        subject = self._find_subject(block.uid if block else None)
        if subject is None or (block is not None and block.kind != subject.block.kind):
            if block is not None and not block.enabled:
                return f"This block is switched off. Switch it on and train to see {self.shows}."
            return self.untrained(self.shows)
        if subject.node is None and self.waits_for_node:
            return f"{subject.title} is being trained. Then this shows {self.shows}."
        return self.draw_subject(subject)

    def draw_subject(self, subject: Subject) -> str | None:
        """As `draw`. It is called often, so start work only if a `Watch` on `subject` says so."""
        raise NotImplementedError

    def _find_subject(self, uid: str | None) -> Subject | None:
        live = self.live
        run = self.trainer.run
        if live is not None:
            if self._subject_found.changed(live, uid, len(live.nodes)):
                self.subject = subject_so_far(live, uid)
        elif self._subject_found.changed(run, uid):
            self.subject = None if run is None else subject_of(run, uid)
        return self.subject


def _stage_for(subject: Subject, choice: PlaneChoice | None, held_row: int | None) -> Stage:
    return Stage(plane_for(subject, choice, held_row))


class PlanePanel(InsidePanel):
    """An Inside view over one or two columns, which the user chooses once for all such views.

    The choosers stand beside the view buttons by themselves.

    A subclass puts `note` under its plots (it says which fit this is, and where the other columns
    are held), and overrides `draw_stage`. There, typically:

        if self._drawn.changed(subject, stage):
            self.map.show_stage(stage)
            self._work.follow(lambda: stage.shade(subject.answer(stage.plane.X)), self._show)

    An answer that arrives late may be of an earlier stage: compare `shade.surface.plane`.
    """

    chooser_width = 17  # in characters: what the view buttons leave at 1366 pixels

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.stage: Stage | None = None
        self.across = Choice("Column across", self._choose_columns, "quiet", self.chooser_width)
        self.up = Choice("Column up", self._choose_columns, "quiet", self.chooser_width)
        self.holding = Choice("Where the other columns are held", self._choose_holding, "quiet", 11)
        self.add_controls(self.across, label("×", "muted"), self.up)
        self._held = ElidedLabel("", "muted")
        self.note = boxed(row((self._held, 1), self.holding))
        self._staging = self.background()
        self._stage_asked = Watch()
        self.session.rows_selected.connect(self.invalidate)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.invalidate()  # another view may have chosen other columns

    def draw_subject(self, subject: Subject) -> str | None:
        choice = self.chosen_columns(subject)
        selected = self.selected_rows()
        held_row = int(selected[0]) if self.session.map_follows_row and len(selected) else None
        if self._stage_asked.changed(self.source(), choice, held_row):
            self._staging.start(partial(_stage_for, subject, choice, held_row), self._take_stage)
        if self.stage is None or not subject.reads(self.stage.plane):
            return "Placing the rows…"
        self._describe(subject, self.stage)
        return self.draw_stage(subject, self.stage)

    def draw_stage(self, subject: Subject, stage: Stage) -> str | None:
        """As `draw_subject`. `stage` too is the same object until another is needed."""
        raise NotImplementedError

    def chosen_columns(self, subject: Subject) -> PlaneChoice | None:
        chosen = self.session.map_columns
        if chosen is None or not set(chosen) <= {None, *subject.input_names}:
            return None
        return PlaneChoice(*chosen)

    def _take_stage(self, stage: Stage) -> None:
        self.stage = stage
        plane = stage.plane
        inputs = [(name, name) for name in plane.input_names]
        target = (None, f"{plane.target_name} (target)")
        self.across.offer(inputs, plane.columns[0])
        self.up.offer([target, *inputs], *plane.columns[1:], None)
        self.invalidate()

    def _describe(self, subject: Subject, stage: Stage) -> None:
        plane = stage.plane
        words = f"{subject.fit_in_words()} {plane.held_in_words()}"
        held = [f"{name}: {value}" for name, value in plane.held.items()]
        self._held.setText(words)
        details = [words, DOTS_DIFFER, *held[:MOST_HELD_IN_TIP]] if held else [words]
        self._held.setToolTip(tip("\n".join(details)))
        self.holding.offer(HOLDING, self.session.map_follows_row)
        self.holding.setVisible(bool(held))

    def _choose_columns(self, _chosen: str | None) -> None:
        across = self.across.value
        up = self.up.value
        if across == up and self.stage is not None:  # the two change places
            before = self.stage.plane.columns
            if len(before) == 2:
                up, across = before
        self.session.map_columns = (across, up)
        self.invalidate()

    def _choose_holding(self, follows_row: bool) -> None:
        self.session.map_follows_row = follows_row
        self.invalidate()
