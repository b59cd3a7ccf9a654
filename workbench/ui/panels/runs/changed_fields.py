"""The columns of the list of rows that changed sides."""

from __future__ import annotations

from functools import partial

from workbench.model.insight.runs.changed_rows import ChangedRows
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_number
from workbench.ui import theme
from workbench.ui.views.tables.fields import Field, number_field, row_number_field
from workbench.ui.views.tables.prepared_rows import input_cell_fields


def changed_fields(changed: ChangedRows) -> list[Field]:
    def answers(title: str, values: Array) -> Field:
        if changed.class_names:
            return Field(title, lambda item: changed.show(values[item]), key=lambda: values)
        return number_field(title, values, changed.show)

    def colour(item: int) -> str:
        return theme.colours.good if changed.is_better[item] else theme.colours.error

    side = Field(
        "Change",
        lambda item: changed.side_names[bool(changed.is_better[item])],
        key=lambda: changed.is_better,
        colour=colour,
    )
    fields = [
        row_number_field(changed.rows),
        side,
        answers("Actual", changed.actual),
        answers("Old answer", changed.old),
        answers("New answer", changed.new),
    ]
    if not changed.class_names:
        fields.append(number_field("Moved by", changed.moves, partial(show_number, signed=True)))
    cells = input_cell_fields(
        changed.table, changed.rows, made=changed.made, without=changed.target
    )
    return [*fields, *cells]
