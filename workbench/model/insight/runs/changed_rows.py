"""The rows that two models answer differently."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.table import Table
from workbench.evaluation.figures import show_amount
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted

MOST_MOVED = 500
LEAST_MOVE = 1e-9  # of a prediction; sums taken in another order differ by less
NO_ANSWER = "(no answer)"


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangedRows:
    """An item is a position in `rows`. Numbers come largest move first."""

    table: Table
    target: str
    made: Collection[str] = ()  # the columns that steps made
    class_names: Sequence[str]  # empty for a number
    rows: Array  # of the table
    actual: Array
    old: Array
    new: Array
    is_better: Array
    summary: str

    @property
    def side_names(self) -> dict[bool, str]:
        if self.class_names:
            return {True: "Now right", False: "Now wrong"}
        return {True: "Closer", False: "Further"}

    @property
    def moves(self) -> Array:
        return self.new - self.old

    def items_on(self, is_better: bool) -> Array:
        return np.flatnonzero(self.is_better == is_better)

    def show(self, value: float) -> str:
        if not self.class_names:
            return show_amount(value)
        return self.class_names[int(value)] if value >= 0 else NO_ANSWER


def changed_rows(
    old: Array,
    new: Array,
    *,
    y: Array,
    class_names: Sequence[str],
    table: Table,
    table_rows: Array,
    target: str,
    made: Collection[str],
) -> ChangedRows:
    """`old` and `new` are class positions, or numbers."""
    of_all = f"Of {counted(len(y), 'row')}"
    if class_names:
        is_better = new == y
        items = np.flatnonzero(is_better != (old == y))
        items = items[np.argsort(table_rows[items])]
        n_better = int(is_better[items].sum())
        summary = f"{of_all}, {n_better:,} now right and {len(items) - n_better:,} now wrong"
    else:
        is_better = np.abs(new - y) < np.abs(old - y)
        moves = np.abs(new - old)
        moved = np.flatnonzero(moves > LEAST_MOVE * np.abs(old))
        items = moved[np.argsort(-moves[moved], kind="stable")[:MOST_MOVED]]
        n_better = int(is_better[moved].sum())
        summary = f"{of_all}, {n_better:,} closer and {len(moved) - n_better:,} further"
        if len(items) < len(moved):
            summary += f". These {len(items):,} moved most"
    return ChangedRows(
        table=table,
        target=target,
        made=made,
        class_names=class_names,
        rows=table_rows[items],
        actual=y[items],
        old=old[items],
        new=new[items],
        is_better=is_better[items],
        summary=summary,
    )
