"""The preview that shows a table as it was understood, before it is accepted."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from workbench.controller.session import Session
from workbench.data.table import TYPES, Column, ReadOptions, Table
from workbench.model.problem.setup import Setup
from workbench.runtime.errors import UserError, counted
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.dialogs.reading_controls import ReadingControls
from workbench.ui.dialogs.table_readers import Reader, reading_job
from workbench.ui.dialogs.target_question import TargetQuestion
from workbench.ui.views.tables.columns import column_fields
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import cell_fields
from workbench.ui.widgets import Choice, ElidedLabel, Notices, button, column, label, row, section

PREVIEW_ROWS = 500


class ImportPreview(Dialog):
    """`adopt` gets the accepted table, the roles chosen for its columns, and the target.

    With `earlier`, the preview starts from that table instead of reading.
    """

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        *,
        name: str,
        reader: Reader,
        adopt: Callable[[Table, dict[str, str], str], object],
        earlier: Table | None = None,
    ) -> None:
        super().__init__(parent, f"Open {name}")
        self.session = session
        self._reader = reader
        self._adopt = adopt
        self.table: Table | None = None
        self._roles_carried_over: dict[str, str] = {}
        self._roles_chosen: dict[str, str] = {}

        options = earlier.options_for_reload() if earlier else ReadOptions()
        self.controls = ReadingControls(options, changed=self._read)
        self.question = TargetQuestion(session, changed=lambda: self._show(self.table))
        self.columns = FieldView("Columns", stretch=1)
        self.columns.setSelectionMode(FieldView.SelectionMode.ExtendedSelection)
        self.type = Choice("Type of the selected columns", self._retype)
        self.rows = FieldView("First rows")
        self.notices = Notices(lines=5)
        self.status = ElidedLabel()
        self.bar = QProgressBar(textVisible=False)
        self.use = button("Use this table", self.accept, "primary")

        self.columns.picked.connect(self._show_type)
        self.accepted.connect(self._hand_over)
        self.finished.connect(lambda: session.reading.cancel())
        self.finished.connect(self.question.stop)
        self.present(self._arrange(), width=1120, height=620)
        if earlier:
            self._show(earlier)
        else:
            self._read()

    def _arrange(self) -> QVBoxLayout:
        how = label("Shift or Ctrl selects several", "muted")
        type_row = row(label("Type of the selected columns", "muted"), self.type, None, how)
        columns = section("Columns", (self.columns, 1), type_row)
        first_rows = section("First rows", (self.rows, 1))
        tables = row((columns, 5), (first_rows, 6), spacing=12)
        foot = row((self.status, 1), (self.bar, 1), button("Cancel", self.reject), self.use)
        return column(
            self.question, self.controls.layout, (tables, 1), self.notices, foot, spacing=8
        )

    @property
    def roles(self) -> dict[str, str]:
        return self._roles_carried_over | self._roles_chosen

    def _hand_over(self) -> None:
        if self.table:
            self._adopt(self.table, self.roles, self.question.target)

    def _selected_columns(self) -> list[Column]:
        if self.table is None:
            return []
        lines = self.columns.selectionModel().selectedRows()
        return [self.table.columns[line.row()] for line in lines]

    def _retype(self, kind: str | None) -> None:
        selected = self._selected_columns()
        if selected and kind is not None:
            types = self.controls.options.types | {each.name: kind for each in selected}
            self.controls.set_option("types", types)

    def _set_role(self, name: str, role: str) -> None:
        self._roles_chosen[name] = role
        self._show(self.table)

    def _read(self) -> None:
        self.use.setEnabled(False)
        self.status.setText("Reading…")
        self.bar.setValue(0)
        self.bar.show()
        self._show_options()
        job = reading_job(
            self._reader,
            self.controls.options,
            on_progress=lambda share: self.bar.setValue(int(100 * share)),
            done=self._arrived,
            failed=self._failed,
        )
        self.session.reading.start(job)

    def _arrived(self, table: Table) -> None:
        is_first = self.table is None
        self._show(table)
        if is_first:
            self.use.setFocus()

    def _failed(self, error: Exception) -> None:
        self._show(None)
        self.status.setText("It could not be read.")
        self.notices.setPlainText(str(error))
        if not isinstance(error, UserError):
            self.session.failed.emit(error)

    def _show(self, table: Table | None) -> None:
        if table is not None and table is not self.table:
            self._roles_carried_over = self.session.document.with_table(table).setup.roles
        self.table = table
        self.bar.hide()
        self.use.setEnabled(table is not None)
        self.use.setDefault(True)
        self.question.show_table(table)
        if table:
            self._show_contents(table)
        else:
            self.columns.show_items([], 0)
            self.rows.show_items([], 0)
        self._show_options()
        self._show_type()

    def _show_contents(self, table: Table) -> None:
        column_count = len(table.columns)
        setup = Setup(target=self.question.target, roles=self.roles)
        fields = column_fields(table, setup, self._set_role)
        self.columns.show_items(fields, column_count)
        self.rows.show_items(cell_fields(table), min(table.rows, PREVIEW_ROWS))
        self.status.setText(f"{counted(table.rows, 'row')} and {counted(column_count, 'column')}")
        self.notices.show_all(table.notices, otherwise="Nothing in this file needed a guess.")

    def _show_options(self) -> None:
        self.controls.show(self.table.reading if self.table else None)

    def _show_type(self) -> None:
        types = {each.type for each in self._selected_columns()}
        options: list[tuple[str | None, str]] = [(kind, kind) for kind in TYPES]
        if len(types) > 1:
            options.insert(0, (None, "mixed"))
        self.type.setEnabled(bool(types))
        self.type.offer(options, types.pop() if len(types) == 1 else None)
