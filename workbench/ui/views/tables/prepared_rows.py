"""A table's rows after its steps: made columns stand out, and rows that are left out fade."""

from __future__ import annotations

from collections.abc import Collection

from workbench.data.table import Column, Table
from workbench.model.problem.preparation import Preparation
from workbench.runtime.answer import Array
from workbench.runtime.errors import listed
from workbench.runtime.figures import show_cell
from workbench.runtime.steps import DropRepeats, Step
from workbench.ui import theme
from workbench.ui.views.tables.fields import Field, cell_field


def _cause(step: Step) -> str:
    """The step's own sentence is about the rows that it keeps."""
    return "a repeat" if isinstance(step, DropRepeats) else f"filter on {listed(step.reads)}"


def left_out_fields(preparation: Preparation) -> list[Field]:
    """A column that says which step leaves a row out, if any does."""
    if not preparation.rows_left_out:
        return []
    reasons = [
        f"Step {number}: {_cause(step)}" for number, step in enumerate(preparation.steps, start=1)
    ]

    def reason(row: int) -> str:
        position = preparation.left_out_by(row)
        return "" if position is None else reasons[position]

    field = Field(
        "Left out by",
        reason,
        key=lambda: ~preparation.is_kept,
        colour=lambda _: theme.colours.warning,
        width=170,
        hint="These rows do not train. A model still answers for them.",
    )
    return [field]


def made_cell_field(column: Column, rows: Array | None) -> Field:
    """A division leaves more digits than anyone reads. A copy still has them all."""
    field = cell_field(column, rows)
    if column.type != "number":
        return field

    def text(item: int) -> str:
        whole = field.text(item)
        value = column.values[item if rows is None else rows[item]]
        return show_cell(value).replace(",", "") if "." in whole else whole

    return field._replace(text=text)


def input_cell_fields(
    table: Table, rows: Array, *, made: Collection[str], without: str
) -> list[Field]:
    """For a list of some rows of a prepared table. `made` names the columns that steps made."""
    return [
        made_cell_field(column, rows) if column.name in made else cell_field(column, rows)
        for column in table.columns
        if column.name != without
    ]


def prepared_cell_fields(table: Table, preparation: Preparation) -> list[Field]:
    """`table` is the prepared one, perhaps with corrected labels."""
    is_kept = preparation.is_kept

    def field_for(column: Column) -> Field:
        position = preparation.made_by.get(column.name)
        if position is None:
            field = cell_field(column, None)
            usual = None
        else:
            hint = f"{column.name}, made by step {position + 1}"
            field = made_cell_field(column, None)._replace(hint=hint)
            usual = theme.colours.good
        return field._replace(colour=lambda row: usual if is_kept[row] else theme.colours.faint)

    return [field_for(column) for column in table.columns]
