"""Dividing a problem's rows into folds, as the user asked."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.data.table import Column, Table
from workbench.evaluation.assigning_folds import assign_folds
from workbench.evaluation.dataset import HIDDEN
from workbench.model.problem.setup import Setup
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted

MOST_FOLDS = 50
HOLD_OUT_ONE_IN = 5  # a single hold-out is a fifth of the rows


class Folds(NamedTuple):
    fold: Array  # of each row
    scored: tuple[int, ...]
    groups: Array | None
    times: Array | None


def choose_folds(
    table: Table, setup: Setup, *, rows: Array, strata: Array, notices: list[str]
) -> Folds:
    if setup.group and setup.time:
        raise UserError("Folds can follow groups or time order, not both. Choose one.")
    if not 1 <= setup.folds <= MOST_FOLDS:
        raise UserError(
            f"The number of folds must be from 2 to {MOST_FOLDS}, or 1 for a single hold-out."
        )
    groups = _groups(table.column(setup.group, role="group"), rows) if setup.group else None
    times = _times(table.column(setup.time), rows) if setup.time else None
    # Under time order, the first block has no past to learn from, and so is never scored.
    first_scored = 0 if times is None else 1
    is_hold_out = setup.folds == 1
    fold = assign_folds(
        strata,
        groups=groups,
        times=times,
        folds=HOLD_OUT_ONE_IN - first_scored if is_hold_out else setup.folds,
        hide_test=setup.hide_test,
        seed=setup.seed,
    )
    if fold.max() < 1:
        raise _nothing_to_hold_out(setup)
    scored = tuple(range(first_scored, fold.max() + 1))
    if len(scored) < setup.folds:
        notices.append(
            f"There are only enough rows, groups or dates for {counted(len(scored), 'fold')}."
        )
    if setup.hide_test:
        hidden = counted(int((fold == HIDDEN).sum()), "row")
        notices.append(f"{hidden} are set aside as a final test; no model learns from them.")
    if is_hold_out:
        scored = scored[-1:]
    return Folds(fold=fold, scored=scored, groups=groups, times=times)


def _groups(column: Column, rows: Array) -> Array:
    """A number for each row's group. A row with a gap is a group of its own."""
    values = column.floats()[rows]
    _, groups = np.unique(values, return_inverse=True)
    return np.where(np.isnan(values), -1 - np.arange(len(rows)), groups)


def _times(column: Column, rows: Array) -> Array:
    if column.is_coded:
        raise UserError(
            f"'{column.name}' holds neither dates nor numbers, so it gives no order in time. "
            "Choose another."
        )
    return column.values[rows]


def _nothing_to_hold_out(setup: Setup) -> UserError:
    followed = setup.group or setup.time
    cause = f"'{followed}' has too few different values" if followed else "There are too few rows"
    return UserError(f"{cause} to hold any out. Choose another way to check.")
