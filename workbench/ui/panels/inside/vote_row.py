"""One row: the selected row worked through every voting rule, step by step."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.subject import Subject
from workbench.runtime.nodes.vote import VoteNode
from workbench.ui.panels.inside.base import InsidePanel
from workbench.ui.panels.inside.worked_row import ONE_CLASS, WorkedRowView
from workbench.ui.widgets import column, label
from workbench.ui.widgets.number_box import NumberBox

NUMBER_WIDTH = 96
WHAT_IS_SEEN = "Each rule turns the same members' answers into one. Wrong answers are red."


class VoteRowPanel(InsidePanel):
    shows = "one row worked through every voting rule"

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.row = WorkedRowView(self, in_full=True)
        self.number = NumberBox("Row", 1, 1, self._select_row, whole=True)
        self.number.setFixedWidth(NUMBER_WIDTH)
        self.number.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.note = label("", "muted", wrap=True)
        self.add_controls(label("Row"), self.number)
        self.fill(column((self.row.widget, 1), self.note), self.session.rows_selected)

    def draw_subject(self, subject: Subject) -> str | None:
        if not isinstance(subject.node, VoteNode):
            return ONE_CLASS
        self.row.follow(subject)
        self.note.setText(f"{WHAT_IS_SEEN} {subject.fit_in_words()}")
        with QSignalBlocker(self.number):
            self.number.setMaximum(subject.table_rows)
            if len(self.row.rows):
                self.number.setValue(int(self.row.rows[0]) + 1)
        return None

    def _select_row(self, number: int) -> None:
        self.source().select_rows([number - 1])
