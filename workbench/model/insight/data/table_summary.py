"""The open table, before any training."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from workbench.data.preparation import standing_notices
from workbench.data.table import Table
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.model.problem.setup import Setup
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_cell

LISTED_CLASSES = 30


@dataclass(frozen=True)
class TableSummary:
    balance: str  # the target's range, or each class's share
    notices: list[str]


@dataclass(frozen=True, eq=False)
class EditedRows:
    table: Table  # with its corrected labels
    edits: RowEdits
    rows: Array  # all of them
    listed: Array | None  # in the table's order, unless all are


def _balance(problem: Problem) -> str:
    y = problem.data.y
    target = problem.setup.target
    if not problem.data.n_classes:
        return f"{target}: {show_cell(y.min())} to {show_cell(y.max())}, mean {show_cell(y.mean())}"
    names = problem.class_names
    counts = np.bincount(y)
    commonest = np.argsort(-counts, kind="stable")[:LISTED_CLASSES]
    shares = [f"“{names[position]}” {counts[position] / len(y):.1%}" for position in commonest]
    return f"{target}: {' · '.join(shares)}"


def summarise_table(table: Table, problem: Problem | None) -> TableSummary:
    """There is no problem while it is being built, or where the setup allows none."""
    if problem is None:
        return TableSummary(balance="", notices=list(table.notices))
    # A problem's last notices, such as a leak, matter most.
    notices = [*reversed(problem.notices), *standing_notices(table, problem.setup.steps)]
    return TableSummary(balance=_balance(problem), notices=notices)


def rows_as_edited(
    preparation: Preparation, setup: Setup, *, only: Array | None = None
) -> EditedRows:
    table = preparation.table
    if preparation.steps != setup.steps or preparation.obstacle:
        setup = replace(setup, corrections=())  # they may be of a target that is not there
    edits = RowEdits(table, setup)
    return EditedRows(
        table=edits.corrected_table(),
        edits=edits,
        rows=np.arange(table.rows),
        listed=None if only is None else np.sort(only),
    )
