"""The list of a table's columns, for the Data panel and the import preview."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from workbench.data.advice import histogram
from workbench.data.table import Table
from workbench.model.problem.problem import Setup
from workbench.ui import theme
from workbench.ui.views.tables.fields import Field


def column_fields(
    table: Table, setup: Setup, set_role: Callable[[str, str], object]
) -> list[Field]:
    columns = table.columns

    def role(at: int) -> str:
        special = {setup.group: "groups", setup.target: "target"}
        return special.get(columns[at].name) or (
            "input" if setup.is_input(columns[at]) else "ignored"
        )

    def colour(at: int) -> str | None:
        return {"ignored": theme.colours.faint, "target": theme.colours.accent}.get(role(at))

    def use(at: int, wanted: bool) -> None:
        if role(at) in ("input", "ignored"):
            set_role(columns[at].name, "input" if wanted else "ignored")

    return [
        Field(
            "Use",
            lambda _: "",
            checked=lambda at: role(at) != "ignored",
            edit=use,
            width=38,
            hint="Tick the columns to learn from",
        ),
        Field("Column", lambda at: columns[at].name, colour=colour),
        Field("Type", lambda at: columns[at].type, colour=colour, width=72),
        Field("Role", role, colour=colour, width=62),
        Field(
            "Gaps",
            lambda at: f"{columns[at].missing:,}" if columns[at].missing else "",
            right=True,
            colour=colour,
        ),
        Field("Values", lambda _: "", bars=cache(lambda at: histogram(columns[at])), width=76),
    ]
