"""The list of a table's columns, for the Data panel and the import preview."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

from workbench.data.advice import histogram
from workbench.data.table import Table
from workbench.model.problem.column_choices import role_of
from workbench.model.problem.setup import Setup
from workbench.ui import theme
from workbench.ui.views.tables.fields import Field


def _origin_fields(table: Table, made_by: Mapping[str, int]) -> list[Field]:
    def origin(item: int) -> str:
        name = table.columns[item].name
        return f"step {made_by[name] + 1}" if name in made_by else ""

    field = Field("Made by", origin, colour=lambda _: theme.colours.good)
    return [field] if made_by else []


def _unit_fields(table: Table) -> list[Field]:
    field = Field("Unit", lambda item: table.columns[item].unit)
    return [field] if any(column.unit for column in table.columns) else []


def column_fields(
    table: Table,
    setup: Setup,
    set_role: Callable[[str, str], object],
    made_by: Mapping[str, int] | None = None,
) -> list[Field]:
    """`set_role` gets a column's name, and "input" or "ignored".

    `made_by` has the position of the step behind each column that one made.
    """
    columns = table.columns

    def role(item: int) -> str:
        return role_of(columns[item], setup)

    def role_and_direction(item: int) -> str:
        if role(item) == "input" and columns[item].name in setup.rising:
            return "rising"
        if role(item) == "input" and columns[item].name in setup.falling:
            return "falling"
        return role(item)

    def colour(item: int) -> str | None:
        return {"ignored": theme.colours.faint, "target": theme.colours.accent}.get(role(item))

    def gaps(item: int) -> str:
        count = columns[item].missing
        return f"{count:,}" if count else ""

    def tick(item: int, is_ticked: bool) -> None:
        if role(item) in ("input", "ignored"):
            set_role(columns[item].name, "input" if is_ticked else "ignored")

    use = Field(
        "Use",
        lambda _: "",
        checked=lambda item: role(item) != "ignored",
        edit=tick,
        width=38,
        hint="Tick the columns to learn from",
    )
    return [
        use,
        Field("Column", lambda item: columns[item].name, colour=colour),
        *_origin_fields(table, made_by or {}),
        Field("Type", lambda item: columns[item].type, colour=colour, width=72),
        *_unit_fields(table),
        Field("Role", role_and_direction, colour=colour, width=72),
        Field("Gaps", gaps, right=True, colour=colour),
        Field("Values", lambda _: "", bars=cache(lambda item: histogram(columns[item])), width=76),
    ]
