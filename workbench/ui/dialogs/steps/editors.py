"""Opening the editor that suits a new or an existing step."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from workbench.controller.session import Session
from workbench.runtime.errors import UserError
from workbench.runtime.steps import (
    DropRepeats,
    FormulaColumn,
    FormulaFilter,
    MergeCategories,
    SplitColumn,
    Step,
    ValueFilter,
)
from workbench.ui.dialogs.steps.dialog import StepDialog
from workbench.ui.dialogs.steps.filter_rows import FilterForm
from workbench.ui.dialogs.steps.form import Form, FormContext
from workbench.ui.dialogs.steps.merge import MergeForm
from workbench.ui.dialogs.steps.new_column import NewColumnForm
from workbench.ui.dialogs.steps.repeats import RepeatsForm
from workbench.ui.dialogs.steps.split import SplitForm
from workbench.ui.views.steps.kinds import NewStep, StepKind, StepRequest


def _empty_form(request: NewStep, context: FormContext) -> Form:
    name = request.column if request.column in context.table.by_name else None
    match request.kind:
        case StepKind.SPLIT:
            return SplitForm(context, name=name)
        case StepKind.MERGE:
            return MergeForm(context, name=name)
        case StepKind.FILTER:
            return FilterForm(context, name=name)
        case StepKind.REPEATS:
            return RepeatsForm(context, columns=() if name is None else (name,))
    form = NewColumnForm(context)
    if request.kind is StepKind.COMBINE:
        form.start_plain(name)
    else:
        form.start_formula(name)
    return form


def _filled_form(step: Step, context: FormContext) -> Form:
    match step:
        case SplitColumn():
            return SplitForm(context, step=step)
        case MergeCategories():
            return MergeForm(context, step=step)
        case ValueFilter():
            return FilterForm(context, step=step)
        case DropRepeats():
            return RepeatsForm(context, columns=step.columns)
        case FormulaFilter():
            filter_form = FilterForm(context)
            filter_form.show_formula(step)
            return filter_form
    if not isinstance(step, FormulaColumn):
        raise UserError("This kind of step has no editor. It can be moved or removed.")
    column_form = NewColumnForm(context)
    column_form.show_step(step)
    return column_form


class StepEditors(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._waiting: StepRequest | None = None  # until the steps have been worked out
        session.prepared.connect(self._open_waiting)
        session.edited.connect(self._forget_waiting)

    def open(self, request: StepRequest) -> None:
        if not self._session.is_prepared:
            self._waiting = request
            self._session.announced.emit("The editor opens once the steps are worked out…")
            return
        steps = self._session.document.setup.steps
        if isinstance(request, NewStep):
            position = len(steps)
            title = request.kind.title
            make_form = partial(_empty_form, request)
        else:
            position = request.position
            title = f"Step {position + 1}"
            make_form = partial(_filled_form, steps[position])
        session = self._session
        try:
            StepDialog(self._window, session, title=title, position=position, make_form=make_form)
        except UserError as error:
            session.failed.emit(error)

    def _open_waiting(self) -> None:
        request = self._waiting
        self._forget_waiting()
        if request is not None:
            self.open(request)

    def _forget_waiting(self) -> None:
        self._waiting = None
