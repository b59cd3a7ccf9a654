"""One row's cells, which can be edited to ask "what if", with the members' answers or why."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QSizePolicy

from workbench.controller.result_source import ResultSource
from workbench.data.table import Column
from workbench.model.insight.explain.account import RowAccount, account_for
from workbench.model.insight.explain.inputs import Inputs
from workbench.model.reasons.cells import quoted_cell
from workbench.model.training.run import Run
from workbench.runtime.figures import show_number
from workbench.ui import theme
from workbench.ui.panels.explain.why import WhyView
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.tables.field_view import ROW_HEIGHT, FieldView
from workbench.ui.views.tables.fields import INDENT, Field, text_field
from workbench.ui.widgets import ElidedLabel, boxed, button, column, label, row
from workbench.ui.widgets.number_box import NumberBox

OFFERED_LEVELS = 200
VALUE_WIDTH = 170
TEXT_WIDTH = 480
NARROW_WIDTH = 130

Trigger = QAbstractItemView.EditTrigger


def _account_fields(account: RowAccount) -> list[Field]:
    whole, *members = account.names
    fields = [
        text_field("Model", [whole, *(INDENT + name for name in members)]),
        text_field("Says", account.says, right=True),
    ]
    if account.chances is not None:
        chances = [f"{chance:.1%}" for chance in account.chances]
        fields.append(text_field(account.chance_title, chances, right=True))
    if account.member_weights is not None:
        weights = [f"{weight:.2f}" for weight in account.member_weights]
        fields.append(text_field("Weight", ["", *weights], right=True))
    for class_name, points in account.borda_points.items():
        figures = [show_number(figure, digits=3) for figure in points]
        fields.append(text_field(f"Points: {class_name}", figures, right=True))
    return fields


def _offered(input_column: Column) -> tuple[str, ...]:
    """A text is typed, and not picked from other rows'."""
    return () if input_column.type == "text" else input_column.levels[:OFFERED_LEVELS]


class OneRow:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.number = NumberBox("Row to explain", 1, 1, self._select_row, whole=True)
        self.number.setFixedWidth(96)
        self.number.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.cells = FieldView("The row's cells. Edit one to ask what if", stretch=0)
        self.cells.setEditTriggers(Trigger.AllEditTriggers ^ Trigger.CurrentChanged)
        self.votes = FieldView("Members' answers", stretch=0)
        self.words = label("", "muted", wrap=True)
        self.why = WhyView(panel)
        self.reset = button("Reset cells", self._reset, style="link")
        self.edits: dict[str, str] = {}  # replaced and never changed, since a job may hold it
        self._made: dict[str, str] = {}  # the cells that steps make, after the edits
        self._accounting = panel.background()
        self._row_drawn = Watch()
        self._account_drawn = Watch()
        how_to = ElidedLabel("Edit a cell to ask “what if”", "muted")
        picker = row(label("Row", "muted"), self.number, (how_to, 1), self.reset)
        beside = row((self.cells, 1), (self.why.widget, 2))
        self.widget = boxed(column(picker, (beside, 1), (self.votes, 1), self.words, spacing=4))
        self.widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def draw(self, run: Run, inputs: Inputs, names: list[str], *, asks_why: bool) -> None:
        """`names` gives the order of the cells."""
        self.votes.setVisible(not asks_why)
        self.words.setVisible(not asks_why)
        self.why.widget.setVisible(asks_why)
        source = self._panel.source()
        selected = source.selected_rows()
        table_row = int(selected[0]) if len(selected) else inputs.first_trained_row
        if self._row_drawn.changed(source.table, table_row):
            self.edits = {}
        self.number.setMaximum(inputs.row_count)
        self.number.show_value(table_row + 1)
        self.reset.setVisible(bool(self.edits))
        columns = [*(inputs.columns[name] for name in names), *inputs.sources]
        self._show_cells(columns, table_row, made=inputs.made, is_narrow=asks_why)
        if asks_why:
            self.why.draw(run, table_row, self.edits)
        setup = self._panel.session.document.setup
        if self._account_drawn.changed(run, table_row, self.edits, setup):
            self._made = {}
            work = partial(account_for, run, table_row, self.edits)
            self._accounting.start(work, partial(self._show_account, source, table_row))

    def clear(self) -> None:
        self.votes.show_items([], 0)
        self.why.clear()

    def edit(self, name: str, text: str) -> None:
        self.edits = self.edits | {name: text}
        self._panel.invalidate()

    def _reset(self) -> None:
        self.edits = {}
        self._panel.invalidate()

    def _select_row(self, number: int) -> None:
        self._panel.source().select_rows([number - 1])

    def _show_cells(
        self, columns: list[Column], table_row: int, *, made: Collection[str], is_narrow: bool
    ) -> None:
        edits = self.edits
        width = TEXT_WIDTH if any(shown.type == "text" for shown in columns) else VALUE_WIDTH
        names = [input_column.name for input_column in columns]

        def unedited(item: int) -> str:
            shown = columns[item]
            if shown.type == "number" and shown.name in made:
                return quoted_cell(shown, float(shown.values[table_row]))
            return shown.text(table_row)

        def text(item: int) -> str:
            return (self._made | edits).get(names[item], unedited(item))

        def colour(item: int) -> str | None:
            is_changed = names[item] in edits or text(item) != unedited(item)
            return theme.colours.accent if is_changed else None

        values = Field(
            "Value",
            text,
            colour=colour,
            edit=lambda item, text: self.edit(names[item], text),
            options=lambda item: _offered(columns[item]),
            width=NARROW_WIDTH if is_narrow else width,
        )
        self.cells.show_items([text_field("Column", names), values], len(names))

    def _show_account(self, source: ResultSource, table_row: int, account: RowAccount) -> None:
        self.votes.show_items(_account_fields(account), len(account.names))
        self.votes.setMaximumHeight((len(account.names) + 2) * ROW_HEIGHT)  # a title, a scroll bar
        self._made = account.made if self.edits else {}
        self.cells.viewport().update()
        row_edits = source.row_edits()
        actual = row_edits.label(table_row) or "blank"
        note = row_edits.note(table_row)
        if note:
            actual += f" (changed by you: {note})"
        self.words.setText(f"Actual: {actual}. {account.words}")
