"""The Data panel: the columns, the rows, and what is worth knowing about them."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from workbench.controller.trainer import Trainer
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.errors import counted
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.columns import column_fields
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, cell_fields, edit_fields
from workbench.ui.views.tables.rows_view import RowsView
from workbench.ui.widgets import ElidedLabel, Notices, button, row, section


def balance(problem: Problem) -> str:
    y = problem.data.y
    if not problem.data.n_classes:
        return f"{problem.setup.target}: {y.min():,.6g} to {y.max():,.6g}, mean {y.mean():,.6g}"
    counts = np.bincount(y)
    shares = (
        f"“{problem.class_names[at]}” {counts[at] / len(y):.1%}"
        for at in np.argsort(-counts, kind="stable")[:30]
    )
    return f"{problem.setup.target}: {' · '.join(shares)}"


class DataPanel(Panel):
    options_requested = Signal()

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        session = self.session
        self.columns, self.rows = FieldView("Columns", stretch=1), RowsView("Rows", self)
        self.balance, self.notices = ElidedLabel("", "muted"), Notices(4)
        self.only_selected = QCheckBox("Only selected")
        options = button(
            "Import options…",
            self.options_requested.emit,
            "link",
            "Change a column's type, or how the file is read",
        )
        left = section("Columns", (self.columns, 1), self.balance, beside=[options])
        right = section("Rows", (self.rows, 1), self.notices, beside=[self.only_selected])
        self.fill(
            row((left, 2), (right, 3), spacing=12),
            session.edited,
            session.problem_changed,
            session.rows_selected,
            self.only_selected.toggled,
        )

    def source(self) -> None:
        return None

    def _set_role(self, name: str, role: str) -> None:
        self.session.edit_setup(
            "Change a column's role", roles=self.session.document.setup.roles | {name: role}
        )

    def draw(self) -> str | None:
        session, table, setup = (
            self.session,
            self.session.document.table,
            self.session.document.setup,
        )
        if table is None:
            return "Open a table to see its columns and rows here."
        if self.changed("columns", table, setup, session.problem):
            self.columns.show_items(column_fields(table, setup, self._set_role), len(table.columns))
            self.balance.setText(balance(session.problem) if session.problem else "")
            notices = [
                *reversed(session.problem.notices if session.problem else ()),
                *table.notices,
            ]
            self.notices.show_all(notices)
        selected = self.selected_rows()
        self.only_selected.setText(f"Only the {counted(len(selected), 'selected row')}")
        self.only_selected.setVisible(len(selected) > 0)
        kept = np.sort(selected) if self.only_selected.isChecked() and len(selected) else None
        if self.changed(
            "rows", table, setup.excluded, setup.corrections, kept is None or kept.tobytes()
        ):
            rows = np.arange(table.rows)
            edits = RowEdits(table, setup)
            number = Field(
                "Row", lambda at: f"{at + 1:,}", lambda: rows, True, lambda _: theme.colours.muted
            )
            fields = [number, *edit_fields(edits, rows), *cell_fields(edits.corrected_table())]
            self.rows.show_rows(fields, rows, kept)
        return None
