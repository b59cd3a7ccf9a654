"""The dialog around a step's form, with a preview that follows what is typed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from workbench.controller.jobs import Job, JobSlot
from workbench.controller.session import Session
from workbench.controller.step_editing import edit_steps
from workbench.data.lineage import made_names
from workbench.model.insight.data.steps.draft import StepDraft, draft_step
from workbench.model.insight.data.steps.listing import WORKING
from workbench.model.problem.step_edits import StepEdit
from workbench.ui.dialogs.messages import Dialog, ask
from workbench.ui.dialogs.steps.form import Form, FormContext
from workbench.ui.views.steps.preview_table import PreviewTable
from workbench.ui.widgets import button, column, label, row

TYPING_PAUSE_MS = 200
FORM_WIDTH = 410
LONG_FORMULA = 20  # characters; a shorter one is typed again sooner than a question is read

Result = TypeVar("Result")


class Lane:
    """A `Background` whose failures go to the session."""

    def __init__(self, slot: JobSlot) -> None:
        self._slot = slot

    def start(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self._slot.start(Job(work=work, done=done))

    def follow(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self._slot.follow(Job(work=work, done=done))

    def cancel(self) -> None:
        self._slot.cancel()


class StepDialog(Dialog):
    """For the step at `position`, or past the last for a new one. The session must be prepared.

    It closes only on Cancel, or once its step has been seen to work.
    """

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        *,
        title: str,
        position: int,
        make_form: Callable[[FormContext], Form],
    ) -> None:
        super().__init__(parent, title)
        self.session = session
        self.draft: StepDraft | None = None  # None while the form is ahead of it
        self._position = position
        self._is_new = position == len(session.document.setup.steps)
        self._changes = 0
        self._is_submitted = False  # before its draft came
        self._jobs = session.jobs.group()
        self._drafting = self._jobs.slot()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)

        self.form = make_form(self._form_context())
        self.form.setFixedWidth(FORM_WIDTH)
        self._first_formula = self.form.typed_formula()
        self.preview = PreviewTable()
        self.words = label("", "muted", wrap=True)
        self.fault = label("", "error", wrap=True)
        self.as_target = button("Predict it instead", self._use_as_target)
        self.as_ignored = button("Keep it, but not as an input", self._use_as_ignored)
        self.go = button("Add the step" if self._is_new else "Change it", self.submit, "primary")
        self.go.setDefault(True)

        self._pause.timeout.connect(self._start_draft)
        self.form.changed.connect(self._form_changed)
        self.form.submitted.connect(self.submit)
        session.edited.connect(self._form_changed)
        self.finished.connect(self._stop)
        self._arrange()
        self._start_draft()
        self.form.setFocus()

    def submit(self) -> None:
        if self.draft is None:
            self._is_submitted = True
        else:
            self._use(self.draft.edit)

    def reject(self) -> None:
        formula = self.form.typed_formula()
        if formula != self._first_formula and len(formula) >= LONG_FORMULA:
            # Enter and a second Escape both keep it.
            question = "Discard the formula that you typed?"
            answers = ["Discard", "Keep editing"]
            if ask(self, question, answers, is_cautious=True) != "Discard":
                return
        super().reject()

    def _form_context(self) -> FormContext:
        preparation = self.session.preparation
        assert preparation is not None
        setup = self.session.document.setup
        others = (*setup.steps[: self._position], *setup.steps[self._position + 1 :])
        return FormContext(
            before=preparation.before(self._position),
            setup=setup,
            taken_names={*preparation.raw.by_name, *made_names(others)},
            background=lambda: Lane(self._jobs.slot()),
        )

    def _arrange(self) -> None:
        cancel = button("Cancel", self.reject)
        shown = column((self.preview, 1), self.words, self.fault)
        foot = row(None, self.as_target, self.as_ignored, cancel, self.go)
        for widget in (self.fault, self.as_target, self.as_ignored):
            widget.hide()
        body = row(self.form, (shown, 1), spacing=16)
        self.present(column((body, 1), foot, spacing=10), width=1040, height=540)

    def _form_changed(self) -> None:
        self.draft = None
        self._changes += 1
        self._is_submitted = False
        self.go.setEnabled(True)
        self.words.setText(WORKING)
        self._pause.start()

    def _start_draft(self) -> None:
        preparation = self.session.preparation
        if preparation is None:
            return
        step_maker = None if self.form.still_needed() else self.form.step_maker()
        work = partial(
            draft_step, preparation, self.session.document.setup, self._position, step_maker
        )
        self._drafting.follow(Job(work=work, done=partial(self._show_draft, self._changes)))

    def _show_draft(self, changes: int, draft: StepDraft) -> None:
        if changes != self._changes:
            return
        self.draft = draft
        self.preview.show_preview(draft.preview)
        consequences = draft.edit.consequences if draft.edit else ()
        words = " ".join([draft.preview.words, *consequences])
        self.words.setText(self.form.still_needed() or words)
        is_worded = self.form.shows_at_place(draft.fault, draft.place)
        self.fault.setText(draft.fault)
        self.fault.setVisible(bool(draft.fault) and not is_worded)
        self.as_target.setVisible(draft.as_target is not None)
        self.as_ignored.setVisible(draft.as_ignored is not None)
        self.go.setEnabled(draft.edit is not None)
        if self._is_submitted:
            self._use(draft.edit)

    def _use_as_target(self) -> None:
        self._use(self.draft.as_target if self.draft else None)

    def _use_as_ignored(self) -> None:
        self._use(self.draft.as_ignored if self.draft else None)

    def _use(self, edit: StepEdit | None) -> None:
        if edit is None:
            return
        self.accept()
        edit_steps(self.session, "Add a step" if self._is_new else "Change a step", edit)

    def _stop(self) -> None:
        self.session.edited.disconnect(self._form_changed)
        self._pause.stop()
        self._jobs.cancel()
