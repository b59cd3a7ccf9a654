"""Rising and falling columns: which may be one, and the promise that they make."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from workbench.data.lineage import columns_behind, lineage_of
from workbench.data.table import Column, Table
from workbench.runtime.encoders.date import ELAPSED, DateEncoder
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.errors import UserError, listed
from workbench.runtime.steps import Step

RISING = 1
FALLING = -1
DIRECTION_NAMES = {RISING: "rising", FALLING: "falling"}
Directions = Mapping[str, int]  # by column


def can_have_direction(column: Column) -> bool:
    return column.type in ("number", "date")


def find_directions(table: Table, *, rising: Sequence[str], falling: Sequence[str]) -> Directions:
    """Under the table's own spelling of each name."""
    directions = {table.column(name).name: RISING for name in rising}
    for name in falling:
        if directions.setdefault(table.column(name).name, FALLING) == RISING:
            raise UserError(f"'{name}' cannot be both rising and falling. Choose one.")
    return directions


def require_orderable(
    directions: Directions, table: Table, *, inputs: Collection[str], n_classes: int
) -> None:
    for name, direction in directions.items():
        opening = f"'{name}' cannot be a {DIRECTION_NAMES[direction]} column"
        column = table.column(name)
        if n_classes > 2:
            raise UserError(
                f"{opening}: the target has {n_classes} classes, so there is no one prediction to "
                "keep in order. Predict a number or two classes, or drop its direction."
            )
        if not can_have_direction(column):
            contents = "free text" if column.type == "text" else "categories"
            raise UserError(
                f"{opening}: it holds {contents}, which cannot be put in order. "
                "Make it a number, or drop its direction."
            )
        if name not in inputs:
            raise UserError(f"{opening}: it is not an input. Make it one, or drop its direction.")


def check_steps(directions: Directions, steps: Sequence[Step], used: Sequence[str]) -> list[str]:
    """Refuses a column that cannot move without moving another. Returns notices.

    `used` are the columns that a prediction is made from.
    """
    notices = []
    for name, direction in directions.items():
        opening = f"'{name}' cannot be a {DIRECTION_NAMES[direction]} column"
        others = [other for other in used if other != name]
        if followers := [one for one in others if name in columns_behind(one, steps)]:
            raise UserError(
                f"{opening} while the prediction also uses {listed(followers)}, made from it, "
                f"which could pull the other way. Ignore {listed(followers)}, or drop the "
                f"direction of '{name}'."
            )
        if name in columns_behind(name, steps):
            notices.append(
                f"A step changes '{name}', so its direction is about the changed column, "
                "not the file's."
            )
        sources = set(lineage_of(name, steps).sources)
        sources_by_other = {one: set(lineage_of(one, steps).sources) for one in others}
        sharers = [one for one in others if sources_by_other[one] & sources]
        shared = {source for one in sharers for source in sources_by_other[one]}
        if sharers and sources <= shared:
            raise UserError(
                f"{opening}: it cannot change unless the inputs {listed(sharers)} do too, which "
                f"could pull the other way. Ignore {listed(sharers)}, or drop its direction."
            )
        if sharers:
            notices.append(
                f"'{name}' keeps its direction while the other inputs stay as they are. A change "
                f"in {listed(sharers)} may move the prediction either way."
            )
    return notices


def without_calendar(inputs: Sequence[Encoder], directions: Directions) -> list[Encoder]:
    """Months and weekdays come round again, so a date with a direction keeps only its time."""
    return [
        replace(encoder, parts=(ELAPSED,))
        if isinstance(encoder, DateEncoder) and encoder.name in directions
        else encoder
        for encoder in inputs
    ]


def calendar_notices(directions: Directions, table: Table) -> list[str]:
    return [
        f"'{name}' is a {DIRECTION_NAMES[direction]} column, so only its place in time is used, "
        "not its month, weekday or hour."
        for name, direction in directions.items()
        if table.column(name).type == "date"
    ]


def columns_going(direction: int, directions: Directions) -> list[str]:
    return [name for name in directions if directions[name] == direction]


def promise_in_words(directions: Directions, answer: str) -> str:
    """`answer` is what keeps the order, such as "the prediction". Empty without a direction."""
    clauses = []
    for direction, never in ((RISING, "never falls"), (FALLING, "never rises")):
        names = [f"'{name}'" for name in columns_going(direction, directions)]
        if names:
            clauses.append(f"{never} as {' or '.join(names)} grows")
    if not clauses:
        return ""
    return f"With the other inputs unchanged, {answer} {', and '.join(clauses)}."
