"""The open document: its edits, its selection, and what follows from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from workbench.controller.jobs import EventHandler, Jobs, ReportingJob
from workbench.controller.outputs import Outputs
from workbench.controller.scored_file import ScoredFile
from workbench.data.table import Table
from workbench.model.design.check import check
from workbench.model.design.design import Block, Design
from workbench.model.design.findings import Finding
from workbench.model.problem.building import build_problem
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.problem import Problem
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import CLASSES
from workbench.model.project.document import Document
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

UNDO_STEPS = 200
RANGE_LEVEL = 0.9
NO_ROWS = np.empty(0, dtype=np.int64)


class Edit(QUndoCommand):
    """Every edit is a document before and a document after.

    Edits in a row that have the same `gesture`, such as one drag of a slider, merge into one.
    """

    def __init__(
        self,
        text: str,
        *,
        before: Document,
        after: Document,
        gesture: object,
        show: Callable[[Document], None],
    ) -> None:
        super().__init__(text.replace("&", "&&"))  # it is shown in a menu
        self.before = before
        self.after = after
        self.gesture = gesture
        self.show = show

    def redo(self) -> None:
        self.show(self.after)

    def undo(self) -> None:
        self.show(self.before)

    def id(self) -> int:
        return 1  # Qt offers to merge only commands that share an id

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, Edit)
        if self.gesture is None or other.gesture != self.gesture:
            return False
        self.after = other.after
        return True


def _prepare_and_build(
    earlier: Preparation, setup: Setup, known: Problem | None, report: EventHandler
) -> Problem:
    """Reports the prepared table first, since that is of use even where there is no problem."""
    preparation = earlier.with_steps(setup.steps)
    report(preparation)
    if preparation.obstacle:
        raise UserError(preparation.obstacle)
    prepared = preparation.before(len(setup.steps))
    return known or build_problem(preparation.raw, setup, prepared=prepared)


class Session(QObject):
    edited = Signal()
    prepared = Signal()  # `preparation` has caught up with the document's steps
    problem_changed = Signal()  # the problem, or the reason why there is none, has changed
    block_selected = Signal()
    rows_selected = Signal()
    file_scored = Signal()  # `scored_file` has changed
    range_level_changed = Signal()
    announced = Signal(str)  # for the status bar
    failed = Signal(object)  # the one channel for errors

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(UNDO_STEPS)

        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.failed)
        self.outputs = Outputs(self.jobs, announce=self.announced.emit)
        self.project_jobs = self.jobs.group()  # their results must not reach the next project
        # The slots that several parts of the window start, stop or watch.
        self.reading = self.project_jobs.slot()  # of a table or a sample
        self.building_problem = self.jobs.slot()
        self.importing_engine = self.jobs.slot()
        self.compiling_engine = self.jobs.slot()

        self.document = Document()
        # Of the open table. Until `is_prepared`, it is of the steps as they were before.
        self.preparation: Preparation | None = None
        self.problem: Problem | None = None
        self.obstacle = ""  # why the table and setup make no problem
        self.findings: list[Finding] = check(self.design, None)
        self._task = CLASSES

        self.selected: str | None = None  # a block's uid
        self.rows: Array = NO_ROWS  # the selected table rows, from 0
        self._selected_in: Table | None = None
        self.map_columns: tuple[str, str | None] | None = None  # across and up, once chosen
        self.map_follows_row = False  # whether the other columns are as in the selected row
        self.scored_file: ScoredFile | None = None  # the latest
        self.range_level = RANGE_LEVEL  # the share of true numbers that a range is to hold

    @property
    def design(self) -> Design:
        return self.document.design

    @property
    def prepared_table(self) -> Table | None:
        """The open table with the steps' columns, as far as the steps can be done."""
        return self.preparation.table if self.preparation else None

    @property
    def is_prepared(self) -> bool:
        return self.preparation is not None and self.preparation.steps == self.document.setup.steps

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
        """`text` names the edit in the Undo menu."""
        if document == self.document:
            return
        edit = Edit(text, before=self.document, after=document, gesture=gesture, show=self._show)
        self.undo_stack.push(edit)

    def edit_design(self, text: str, design: Design, gesture: object = None) -> None:
        self.edit(text, replace(self.document, design=design), gesture)

    def edit_block(
        self, text: str, uid: str, change: Callable[[Block], Block | None], gesture: object = None
    ) -> None:
        self.edit_design(text, self.design.change(uid, change), gesture)

    def calibrate(self, calibrated: bool) -> None:
        decision = replace(self.design.decision, calibrated=calibrated)
        text = "Calibrate" if calibrated else "Stop calibrating"
        self.edit_design(text, replace(self.design, decision=decision))

    def edit_setup(self, text: str, **changes: Any) -> None:
        setup = replace(self.document.setup, **changes)
        self.edit(text, replace(self.document, setup=setup))

    def set_weight(
        self, uid: str, weight: float, others: dict[str, float], gesture: object = None
    ) -> None:
        """Moving one slider makes the vote's weights manual.

        They start from `others`, the weights that the sliders show.
        """

        def reweigh(vote: Block) -> Block:
            shown = {} if vote.params.get("weights") == "manual" else others
            weights = {**shown, uid: weight}
            return vote.with_weights({member: (value,) for member, value in weights.items()})

        if parent := self.design.parent(uid):
            self.edit_block("Change weight", parent.uid, reweigh, gesture)

    def begin(self, document: Document, problem: Problem | None = None) -> None:
        """Start afresh, with nothing to undo."""
        self.undo_stack.clear()
        self.announced.emit("")
        self._show(document, problem)
        self.show_scored(None)

    def show_scored(self, scored_file: ScoredFile | None) -> None:
        self.scored_file = scored_file
        self.file_scored.emit()

    def set_range_level(self, level: float) -> None:
        self.range_level = level
        self.range_level_changed.emit()

    def select_block(self, uid: str | None) -> None:
        if uid != self.selected:
            self.selected = uid
            self.block_selected.emit()

    def rows_in(self, table: Table | None) -> Array:
        """The selection, which means nothing in another table than the one it was made in."""
        return self.rows if table is self._selected_in else NO_ROWS

    def select_rows(self, rows: Array, table: Table | None = None) -> None:
        """Of the open table, unless an older run's is given. The row that matters most is first."""
        self.rows = np.asarray(rows, dtype=np.int64)
        self._selected_in = table or self.document.table
        self.rows_selected.emit()

    def _show(self, document: Document, problem: Problem | None = None) -> None:
        """Put a document in place. `problem` is its problem, if that is known already."""
        before = self.document
        self.document = document
        is_new_table = document.table is not before.table
        if is_new_table:
            self.preparation = Preparation(document.table) if document.table else None
            self.select_rows(NO_ROWS)
        if self.scored_file is not None and not document.continues(before):
            self.show_scored(None)
        if is_new_table or document.setup.for_training() != before.setup.for_training():
            self._renew_problem(problem)
        elif self.problem is not None:
            self.problem = self.problem.with_metric(document.setup.metric)
        self.findings = check(self.design, self.problem)
        if self.block is None:
            root = self.design.root
            self.select_block(root.uid if root else None)
        self.edited.emit()

    def _renew_problem(self, known: Problem | None) -> None:
        setup = self.document.setup.for_training()
        self.building_problem.cancel()
        self._set_problem(known)
        if self.preparation is None or (known is not None and self.is_prepared):
            return
        job = ReportingJob(
            work=partial(_prepare_and_build, self.preparation, setup, known),
            on_event=self._set_preparation,
            done=self._set_problem,
            failed=self._building_failed,
        )
        self.building_problem.start(job)

    def _set_preparation(self, preparation: Preparation) -> None:
        if preparation is not self.preparation:
            self.preparation = preparation
            self.prepared.emit()

    def _set_problem(self, problem: Problem | None, obstacle: str = "") -> None:
        self.problem = problem.with_metric(self.document.setup.metric) if problem else None
        self.obstacle = obstacle
        if problem:
            self._task = problem.task
        self.findings = check(self.design, problem)
        self.problem_changed.emit()

    def _building_failed(self, error: Exception) -> None:
        self._set_problem(None, obstacle=str(error) or "The table could not be prepared.")
        if not isinstance(error, UserError):
            self.failed.emit(error)
