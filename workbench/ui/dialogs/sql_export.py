"""Exporting the model as a query: which database and table, any imitation, and the result."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.controller.jobs import Job
from workbench.controller.session import Session
from workbench.model.export.sql.dialects import DEFAULT_DIALECT, DEFAULT_TABLE, DIALECTS
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.widgets import Choice, Notices, button, column, label, row

if TYPE_CHECKING:
    from workbench.model.export.sql.export import SqlExport

WHAT_IT_IS = "One SELECT gives every row of your table, with its prediction beside it."
WORKING = "Writing the query and checking it. A large design may take a minute…"


@dataclass
class SqlChoices:
    dialect: str = DEFAULT_DIALECT
    table: str = DEFAULT_TABLE


class SqlQuestions(Dialog):
    """Stays open while the query is made, to show a refusal or to offer an imitation."""

    def __init__(
        self, parent: QWidget, session: Session, *, run: Run, path: Path, choices: SqlChoices
    ) -> None:
        super().__init__(parent, "Export as SQL")
        self._window = parent
        self._session = session
        self._run = run
        self._path = path
        self._choices = choices
        self._offered: SqlExport | None = None
        self._making = session.project_jobs.slot()
        self.finished.connect(self._making.cancel)

        self.database = Choice("Database", lambda _: self._start_over())
        options = [
            (name, each.title if each.is_tested else f"{each.title} (untried)")
            for name, each in DIALECTS.items()
        ]
        self.database.offer(options, choices.dialect)
        self.table = QLineEdit(choices.table, placeholderText="such as sales.customers")
        self.table.setAccessibleName("Table")
        self.table.textChanged.connect(self._start_over)
        self.message = label(wrap=True)
        self.caution = label(style="warning", wrap=True)
        self.go = button("Export", self._go, "primary")
        self.go.setDefault(True)

        form = QFormLayout()
        form.addRow("Database", self.database)
        form.addRow("Table", self.table)
        layout = column(
            form,
            self.caution,
            self.message,
            None,
            row(None, button("Cancel", self.reject), self.go),
            spacing=8,
        )
        self.present(layout, width=480)
        self._start_over()

    def _show(self, message: str, *, go: str = "Export", is_ready: bool = True) -> None:
        self.message.setText(message)
        self.go.setText(go)
        self.go.setEnabled(is_ready)
        layout = self.layout()
        assert layout is not None
        layout.activate()
        self.resize(self.width(), layout.totalHeightForWidth(self.width()))

    def _start_over(self) -> None:
        self._making.cancel()
        self._offered = None
        caution = DIALECTS[self.database.value].caution
        self.caution.setText(caution)
        self.caution.setVisible(bool(caution))
        self._show(WHAT_IT_IS, is_ready=bool(self.table.text().strip()))

    def _go(self) -> None:
        if self._offered is not None:
            self._write(self._offered)
            return
        self._choices.dialect = self.database.value
        self._choices.table = self.table.text()
        work = partial(_make_query, self._run, self._choices.dialect, self._choices.table)
        self._show(WORKING, is_ready=False)
        self._making.start(Job(work=work, done=self._made, failed=self._failed))

    def _made(self, export: SqlExport) -> None:
        if export.imitation is None:
            self._write(export)
            return
        self._offered = export
        self._show(export.offer, go="Export the imitation")
        self.go.setFocus()

    def _failed(self, error: Exception) -> None:
        if isinstance(error, UserError):
            self._show(str(error))
        else:
            self.reject()
            self._session.failed.emit(error)

    def _write(self, export: SqlExport) -> None:
        from workbench.model.export.sql.export import write_query  # loaded by `_make_query`

        window = self._window
        path = self._path
        work = partial(write_query, export, path, self._run)
        self._session.outputs.write(path, work, done=lambda _: SqlSummary(window, export, path))
        self.accept()


def _make_query(run: Run, dialect: str, table: str) -> SqlExport:
    from workbench.model.export.sql.export import query_or_imitation  # not at start-up

    return query_or_imitation(run, DIALECTS[dialect], table)


class SqlSummary(Dialog):
    def __init__(self, parent: QWidget, export: SqlExport, path: Path) -> None:
        super().__init__(parent, "Query exported")
        saved = f"Saved {path.name} for {export.dialect.title}. {export.checked}"
        cautions = [export.dialect.caution]
        if export.imitation is not None:
            cautions.insert(0, f"It is an imitation of your design. {export.imitation.cost}")
        columns = "\n".join(f"{name}: {holds}" for name, holds in export.expectations.items())
        clipboard = QGuiApplication.clipboard()
        self.copy = button("Copy the query", lambda: clipboard.setText(export.text))

        layout = column(
            label(saved, wrap=True),
            *(label(caution, "warning", wrap=True) for caution in cautions if caution),
            label("The table needs these columns", "heading"),
            Notices(lines=8, text=columns, name="Expected columns"),
            label("The comment at the top of the query says how their cells are read.", wrap=True),
            row(self.copy, None, button("Close", self.accept, "primary")),
            spacing=8,
        )
        self.present(layout, width=620)
