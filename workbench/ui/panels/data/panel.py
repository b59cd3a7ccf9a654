"""The Data panel: the columns, the rows, and what is worth knowing about them."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox, QMenu

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.data.table import Column
from workbench.model.insight.data.table_summary import rows_as_edited, summarise_table
from workbench.model.problem.preparation import Preparation
from workbench.runtime.errors import counted, listed
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.steps.kinds import EditStep, offer_steps
from workbench.ui.views.tables.columns import column_fields
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import edit_fields, row_number_field
from workbench.ui.views.tables.prepared_rows import left_out_fields, prepared_cell_fields
from workbench.ui.views.tables.rows_view import RowsView
from workbench.ui.widgets import (
    ElidedLabel,
    Notices,
    button,
    column,
    menu_text,
    one_above_other,
    section,
)


class DataPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.columns = FieldView("Columns", stretch=1)
        self.rows = RowsView("Rows", self)
        self.balance = ElidedLabel("", "muted")
        self.notices = Notices(3)
        self.only_selected = QCheckBox("Only selected")
        self._columns_drawn = Watch()
        self._rows_drawn = Watch()
        options = button(
            "Import options…",
            self.import_options_requested.emit,
            style="link",
            hint="Change a column's type, or how the file is read",
        )
        self.add_step = button(
            "Add a step ▾", lambda: None, style="link", hint="Make a column, or choose rows"
        )
        kinds = QMenu(self.add_step)
        offer_steps(kinds, self.step_requested.emit)
        self.add_step.setMenu(kinds)
        self._listed: tuple[Column, ...] = ()  # the columns on show
        self.columns.menu_opening.connect(self._offer_steps_for_line)
        self.rows.menu_opening.connect(self._offer_steps_for_cell)
        links = [self.add_step, options]
        columns = section("Columns", (self.columns, 1), self.balance, beside=links)
        rows = section("Rows", (self.rows, 1), self.notices, beside=[self.only_selected])
        self.fill(
            column(one_above_other(columns, rows, share_above=0.5)),
            self.session.edited,
            self.session.prepared,
            self.session.problem_changed,
            self.session.rows_selected,
            self.only_selected.toggled,
        )

    def source(self) -> ResultSource:
        return ResultSource(self.session)

    def draw(self) -> str | None:
        preparation = self.session.preparation
        if preparation is None:
            return "Open a table to see its columns and rows here."
        self._draw_columns(preparation)
        self._draw_rows(preparation)
        return None

    def _draw_columns(self, preparation: Preparation) -> None:
        setup = self.session.document.setup
        if not self._columns_drawn.changed(preparation, setup, self.session.problem):
            return
        table = preparation.table
        listed_before = {each.name for each in self._listed}
        self._listed = table.columns
        fields = column_fields(table, setup, self._set_role, preparation.made_by)
        self.columns.show_items(fields, len(table.columns))
        if listed_before and preparation.made_by.keys() - listed_before:
            self.columns.scrollToBottom()  # where a new step's column is
        summary = summarise_table(table, self.session.problem)
        self.balance.setText(summary.balance)
        self.notices.show_all(summary.notices)

    def _draw_rows(self, preparation: Preparation) -> None:
        setup = self.session.document.setup
        selected = self.selected_rows()
        self.only_selected.setText(f"Only the {counted(len(selected), 'selected row')}")
        self.only_selected.setVisible(len(selected) > 0)
        only = selected if self.only_selected.isChecked() and len(selected) else None
        only_bytes = None if only is None else only.tobytes()
        if not self._rows_drawn.changed(preparation, setup.excluded, setup.corrections, only_bytes):
            return
        edited = rows_as_edited(preparation, setup, only=only)
        fields = [
            row_number_field(edited.rows, theme.colours.muted),
            *edit_fields(edited.edits, edited.rows),
            *left_out_fields(preparation),
            *prepared_cell_fields(edited.table, preparation),
        ]
        self.rows.show_rows(fields, edited.rows, edited.listed)

    def _offer_steps_for_line(self, menu: QMenu, cell: QModelIndex) -> None:
        if cell.isValid() and not self.columns.horizontalHeader().underMouse():
            self._offer_steps_from(self._listed[cell.row()], menu)

    def _offer_steps_for_cell(self, menu: QMenu, cell: QModelIndex) -> None:
        position = cell.column() + len(self._listed) - len(self.rows.items.fields)
        if cell.isValid() and position >= 0:  # the table's own columns come last
            self._offer_steps_from(self._listed[position], menu)

    def _offer_steps_from(self, source: Column, menu: QMenu) -> None:
        menu.addSeparator()
        name = menu_text(listed([source.name]))
        offer_steps(menu.addMenu(f"Add a step from {name}"), self.step_requested.emit, source)
        preparation = self.session.preparation
        if preparation and self.session.is_prepared and source.name in preparation.made_by:
            request = EditStep(preparation.made_by[source.name])
            menu.addAction(
                f"Edit the step behind {name}…", partial(self.step_requested.emit, request)
            )

    def _set_role(self, name: str, role: str) -> None:
        roles = self.session.document.setup.roles | {name: role}
        self.session.edit_setup("Change a column's role", roles=roles)
