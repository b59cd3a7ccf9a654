"""The open document: its edits, its selection, and what follows from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from workbench.controller.jobs import Job, Jobs
from workbench.controller.outputs import Outputs
from workbench.data.table import Table
from workbench.model.design.check import check
from workbench.model.design.design import Block, Design
from workbench.model.design.findings import Finding
from workbench.model.problem.problem import Problem, build_problem
from workbench.model.problem.tasks import CLASSES
from workbench.model.project.document import Document
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

UNDO_STEPS = 200
NO_ROWS = np.empty(0, dtype=np.int64)


class Edit(QUndoCommand):
    """Every edit is a document before and a document after. Those of one gesture merge."""

    def __init__(
        self,
        show: Callable[[Document], None],
        text: str,
        before: Document,
        after: Document,
        gesture: object,
    ) -> None:
        super().__init__(text.replace("&", "&&"))  # it is shown in a menu
        self.show, self.before, self.after, self.gesture = show, before, after, gesture

    def redo(self) -> None:
        self.show(self.after)

    def undo(self) -> None:
        self.show(self.before)

    def id(self) -> int:
        return 1

    def mergeWith(self, other: Any) -> bool:
        if self.gesture is None or other.gesture != self.gesture:
            return False
        self.after = other.after
        return True


class Session(QObject):
    edited = Signal()
    problem_changed = Signal()  # the problem, or the reason why there is none, has changed
    block_selected = Signal()
    rows_selected = Signal()
    announced = Signal(str)  # for the status bar
    failed = Signal(object)  # the one channel for errors

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs, self.undo_stack = Jobs(self), QUndoStack(self)
        self.undo_stack.setUndoLimit(UNDO_STEPS)
        self.jobs.failed.connect(self.failed)
        self.project_jobs = self.jobs.group()  # their results must not reach the next project
        self.reading = self.project_jobs.slot()  # of a table or a sample
        self.building_problem = self.jobs.slot()
        self.importing_engine = self.jobs.slot()
        self.compiling_engine = self.jobs.slot()
        self.outputs = Outputs(self.jobs, self.announced.emit)
        self.document = Document()
        self.problem: Problem | None = None
        self.obstacle = ""  # why the table and setup make no problem
        self.findings: list[Finding] = check(self.design, None)
        self.selected: str | None = None
        self.rows: Array = NO_ROWS  # table rows, from 0
        self._selected_in: Table | None = None
        self._task = CLASSES

    @property
    def design(self) -> Design:
        return self.document.design

    @property
    def task(self) -> str:
        """The last one known, so that names do not flicker while a new problem is built."""
        return self._task

    @property
    def block(self) -> Block | None:
        return self.design.find(self.selected)

    def findings_about(self, uid: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.block == uid]

    def edit(self, text: str, document: Document, gesture: object = None) -> None:
        if document != self.document:
            self.undo_stack.push(Edit(self._show, text, self.document, document, gesture))

    def edit_design(self, text: str, design: Design, gesture: object = None) -> None:
        self.edit(text, replace(self.document, design=design), gesture)

    def edit_block(
        self, text: str, uid: str, change: Callable[[Block], Block | None], gesture: object = None
    ) -> None:
        self.edit_design(text, self.design.change(uid, change), gesture)

    def edit_setup(self, text: str, **changes: Any) -> None:
        self.edit(text, replace(self.document, setup=replace(self.document.setup, **changes)))

    def set_weight(
        self, uid: str, weight: float, others: dict[str, float], gesture: object = None
    ) -> None:
        """Moving one slider makes the vote's weights manual, starting from those that are shown (`others`)."""

        def reweigh(vote: Block) -> Block:
            shown = {} if vote.params.get("weights") == "manual" else others
            weights = {**shown, uid: weight}
            return vote.with_weights({member: (value,) for member, value in weights.items()})

        if parent := self.design.parent(uid):
            self.edit_block("Change weight", parent.uid, reweigh, gesture)

    def begin(self, document: Document, problem: Problem | None = None) -> None:
        """Start afresh, with nothing to undo."""
        self.undo_stack.clear()
        self._show(document, problem)

    def select_block(self, uid: str | None) -> None:
        if uid != self.selected:
            self.selected = uid
            self.block_selected.emit()

    def rows_in(self, table: Table | None) -> Array:
        """The selection, which means nothing in another table than the one it was made in."""
        return self.rows if table is self._selected_in else NO_ROWS

    def select_rows(self, rows: Array, table: Table | None = None) -> None:
        """Of the open table, unless an older run's is given. The row that matters most comes first."""
        self.rows = np.asarray(rows, dtype=np.int64)
        self._selected_in = table or self.document.table
        self.rows_selected.emit()

    def _show(self, document: Document, problem: Problem | None = None) -> None:
        before, self.document = self.document, document
        table, setup = document.table, document.setup.for_training()
        if table is not before.table:
            self.select_rows(NO_ROWS)
        if table is not before.table or setup != before.setup.for_training():
            self.building_problem.cancel()
            self._settle(problem, "")
            if table is not None and problem is None:
                self.building_problem.start(
                    Job(
                        work=lambda: build_problem(table, setup),
                        done=self._settle,
                        failed=self._obstructed,
                    )
                )
        self.findings = check(self.design, self.problem)
        if self.block is None:
            self.select_block(self.design.root.uid if self.design.root else None)
        self.edited.emit()

    def _settle(self, problem: Problem | None, obstacle: str = "") -> None:
        self.problem, self.obstacle = problem, obstacle
        self._task = problem.task if problem else self._task
        self.findings = check(self.design, problem)
        self.problem_changed.emit()

    def _obstructed(self, error: Exception) -> None:
        self._settle(None, str(error) or "The table could not be prepared.")
        if not isinstance(error, UserError):
            self.failed.emit(error)
