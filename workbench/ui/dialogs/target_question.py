"""The import preview's question: what is to be predicted?"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from workbench.controller.jobs import Job
from workbench.controller.session import Session
from workbench.data.table import Table
from workbench.model.insight.data.target_meaning import TargetMeaning, target_meaning
from workbench.ui.widgets import Choice, ElidedLabel, label, row

QUESTION = "What do you want to predict?"


class TargetQuestion(QFrame):
    """Until the user answers, it shows what opening the table would choose."""

    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("verdict_bar")
        self._session = session
        self._changed = changed
        self._table: Table | None = None
        self._answer: str | None = None
        self._describing = session.jobs.slot()
        self.choice = Choice(QUESTION, self._answered, characters=22)
        self.choice.setEnabled(False)
        self.meaning = ElidedLabel()
        parts = (label(QUESTION, "heading"), self.choice, (self.meaning, 1))
        self.setLayout(row(*parts, spacing=12, margin=8))

    @property
    def target(self) -> str:
        return self.choice.value or ""

    def show_table(self, table: Table | None) -> None:
        if table is self._table:
            return
        self._table = table
        self.choice.setEnabled(table is not None)
        if table is None:
            self.choice.offer([])
        else:
            unasked = self._session.document.with_table(table).setup.target
            names = dict.fromkeys([*table.by_name, unasked])  # a step may make that one
            self.choice.offer([(name, name) for name in names], self._answer, unasked)
        self._describe()

    def stop(self) -> None:
        self._describing.cancel()

    def _answered(self, name: str) -> None:
        self._answer = name
        self._describe()
        self._changed()

    def _describe(self) -> None:
        self.stop()
        if self._table is None:
            self._show_meaning(TargetMeaning(""))
        elif self.target not in self._table.by_name:
            self._show_meaning(TargetMeaning("One of your steps makes this column."))
        else:
            document = self._session.document.with_table(self._table, target=self.target)
            work = partial(target_meaning, self._table.by_name[self.target], document.setup)
            self._describing.start(Job(work=work, done=self._show_meaning))

    def _show_meaning(self, meaning: TargetMeaning) -> None:
        self.meaning.setText(meaning.text)
        self.setProperty("tone", "" if meaning.is_usable else "warning")
        self.style().polish(self)
