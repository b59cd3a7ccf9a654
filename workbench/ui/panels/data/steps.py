"""The Steps panel: what is done to the table before a model sees it, in order."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QFormLayout, QPushButton, QStackedWidget, QWidget

from workbench.controller.result_source import ResultSource
from workbench.controller.step_editing import edit_steps
from workbench.controller.trainer import Trainer
from workbench.model.insight.data.steps.listing import step_lines, steps_in_brief
from workbench.model.insight.data.steps.preview import preview_of_step
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.step_edits import StepEdit, with_step_moved, without_step
from workbench.runtime.steps import Step
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.steps.kinds import EditStep, NewStep, StepKind
from workbench.ui.views.steps.preview_table import PreviewTable
from workbench.ui.views.steps.step_list import StepList
from workbench.ui.widgets import ElidedLabel, boxed, button, column, label, one_above_other, row
from workbench.ui.widgets.flow import Flow

NO_STEPS = (
    "No steps yet: the table trains as it was read. Steps make new columns and choose rows, "
    "without touching your file. They are saved with the project, and done again on every new "
    "file. To add one, choose a kind:"
)


def _first_difference(before: tuple[Step, ...], after: tuple[Step, ...]) -> int:
    pairs = enumerate(zip(before, after, strict=False))
    return next((position for position, (old, new) in pairs if old != new), len(before))


class StepsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.add = {kind: self._button_to_add(kind) for kind in StepKind}
        self.list = StepList()
        self.brief = ElidedLabel("", "muted")
        self.edit = button("Edit…", lambda: self._edit(self.list.currentRow()), hint="Enter")
        self.remove = button("Remove", lambda: self._remove(self.list.currentRow()), hint="Delete")
        self.up = button("Move up", partial(self._move_by, -1), hint="Alt+Up, or drag it")
        self.down = button("Move down", partial(self._move_by, 1), hint="Alt+Down, or drag it")
        self.consequences = label("", "verdict", wrap=True)
        self.consequences.setProperty("tone", "warning")
        self.preview = PreviewTable()
        self._steps_drawn = self.session.document.setup.steps
        self._last_edit: StepEdit | None = None
        self._previewing = self.background()
        self._preview_drawn = Watch()

        self.list.edit_requested.connect(self._edit)
        self.list.removal_requested.connect(self._remove)
        self.list.move_requested.connect(self._move)
        self.pages = QStackedWidget()
        self.pages.addWidget(self._introduction())
        self.pages.addWidget(self._listing())
        self.fill(
            column(self.consequences, (self.pages, 1)),
            self.session.edited,
            self.session.prepared,
            self.list.currentRowChanged,
        )

    def source(self) -> ResultSource:
        return ResultSource(self.session)

    def draw(self) -> str | None:
        preparation = self.session.preparation
        if preparation is None:
            return "Open a table, and then make new columns and choose its rows here."
        setup = self.session.document.setup
        current = max(0, self.list.currentRow())
        if setup.steps != self._steps_drawn:
            current = _first_difference(self._steps_drawn, setup.steps)
        self._show_list(preparation, current)
        self.pages.setCurrentIndex(1 if setup.steps else 0)
        edit = self._last_edit
        consequences = " ".join(edit.consequences) if edit and edit.setup == setup else ""
        self.consequences.setText(f"{consequences} Undo takes this back.")
        self.consequences.setVisible(bool(consequences))
        if setup.steps and self.session.is_prepared:
            self.brief.setText(steps_in_brief(preparation))
            self._draw_preview(preparation, self.list.currentRow())
        return None

    def _button_to_add(self, kind: StepKind) -> QPushButton:
        request = partial(self.step_requested.emit, NewStep(kind))
        return button(f"{kind.title}…", request, hint=kind.example)

    def _introduction(self) -> QWidget:
        kinds = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        for kind in StepKind:
            add = self._button_to_add(kind)
            add.setMinimumWidth(160)
            kinds.addRow(add, ElidedLabel(kind.example, "muted"))
        return boxed(column(label(NO_STEPS, wrap=True), kinds, None, spacing=14, margin=10))

    def _listing(self) -> QWidget:
        adding = boxed(Flow(*self.add.values(), spacing=4))
        foot = row(self.edit, self.remove, self.up, self.down, (self.brief, 1), spacing=4)
        foot.insertSpacing(foot.count() - 1, 8)
        steps = boxed(column((self.list, 1), foot, spacing=4))
        return boxed(column(adding, (one_above_other(steps, self.preview, share_above=0.6), 1)))

    def _show_list(self, preparation: Preparation, current: int) -> None:
        setup = self.session.document.setup
        self._steps_drawn = setup.steps
        self.list.show_lines(step_lines(preparation, setup), current=current)
        self.up.setEnabled(self.list.currentRow() > 0)
        self.down.setEnabled(self.list.currentRow() < len(setup.steps) - 1)

    def _draw_preview(self, preparation: Preparation, position: int) -> None:
        if self._preview_drawn.changed(preparation, position):
            is_broken = preparation.stages[position].fault
            title = "What step {} gets" if is_broken else "What step {} does"
            self.preview.heading.setText(title.format(position + 1))
            work = partial(preview_of_step, preparation, position)
            self._previewing.start(work, self.preview.show_preview)

    def _edit(self, position: int) -> None:
        self.step_requested.emit(EditStep(position))

    def _remove(self, position: int) -> None:
        document = self.session.document
        assert document.table is not None
        edit = without_step(document.setup, document.table, position)
        self._apply("Remove a step", edit, current=position)

    def _move_by(self, places: int) -> None:
        self._move(self.list.currentRow(), self.list.currentRow() + places)

    def _move(self, position: int, to: int) -> None:
        document = self.session.document
        assert document.table is not None
        if 0 <= to < len(document.setup.steps):
            edit = with_step_moved(document.setup, document.table, position, to)
            self._apply("Move a step", edit, current=to)

    def _apply(self, text: str, edit: StepEdit, *, current: int) -> None:
        """The list follows at once, so that a key that repeats acts on what is shown."""
        self._last_edit = edit
        edit_steps(self.session, text, edit)
        assert self.session.preparation is not None
        self._show_list(self.session.preparation, current)
        self.list.setFocus()
