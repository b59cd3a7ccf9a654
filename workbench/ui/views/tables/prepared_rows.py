"""A table's rows after its steps: made columns stand out, and rows that are left out fade."""

from __future__ import annotations

from workbench.data.table import Table
from workbench.model.problem.preparation import Preparation
from workbench.ui import theme
from workbench.ui.views.tables.fields import Field, cell_fields


def left_out_fields(preparation: Preparation) -> list[Field]:
    """A column that says which step leaves a row out, if any does."""
    if not preparation.rows_left_out:
        return []
    reasons = [
        f"Step {number}: {step.kind}" for number, step in enumerate(preparation.steps, start=1)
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


def prepared_cell_fields(table: Table, preparation: Preparation) -> list[Field]:
    """`table` is the prepared one, perhaps with corrected labels."""
    is_kept = preparation.is_kept

    def marked(field: Field) -> Field:
        position = preparation.made_by.get(field.title)
        usual = None if position is None else theme.colours.good
        return field._replace(
            colour=lambda row: usual if is_kept[row] else theme.colours.faint,
            hint="" if position is None else f"{field.title}, made by step {position + 1}",
        )

    return [marked(field) for field in cell_fields(table)]
