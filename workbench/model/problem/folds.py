"""Dividing a problem's rows into folds, as the user asked."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.data.table import Table
from workbench.evaluation.dataset import HIDDEN, assign_folds
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted

if TYPE_CHECKING:
    from workbench.model.problem.problem import Setup

MOST_FOLDS = 50


def _folds(
    table: Table, setup: Setup, rows: Array, strata: Array, notices: list[str]
) -> dict[str, Any]:
    groups = times = None
    if setup.group and setup.time:
        raise UserError("Folds can follow groups or time order, not both. Choose one.")
    if not 1 <= setup.folds <= MOST_FOLDS:
        raise UserError(
            f"The number of folds must be from 2 to {MOST_FOLDS}, or 1 for a single hold-out."
        )
    if setup.group:
        values = table.column(setup.group).floats()[rows]
        groups = np.where(
            np.isnan(values), -1 - np.arange(len(rows)), np.unique(values, return_inverse=True)[1]
        )
    if setup.time:
        if table.column(setup.time).is_coded:
            raise UserError(
                f"'{setup.time}' holds neither dates nor numbers, so it gives no order in time. Choose another."
            )
        times = table.column(setup.time).values[rows]
    wanted = setup.folds if setup.folds > 1 else 5 - (times is not None)
    fold = assign_folds(
        strata, groups=groups, times=times, folds=wanted, hide_test=setup.hide_test, seed=setup.seed
    )
    scored = tuple(range(times is not None, fold.max() + 1))
    if fold.max() < 1:
        what = (
            f"'{setup.group or setup.time}' has too few different values"
            if setup.group or setup.time
            else "There are too few rows"
        )
        raise UserError(f"{what} to hold any out. Choose another way to check.")
    if len(scored) < setup.folds:
        notices.append(
            f"There are only enough rows, groups or dates for {counted(len(scored), 'fold')}."
        )
    if setup.hide_test:
        notices.append(
            f"{counted(int((fold == HIDDEN).sum()), 'row')} are set aside as a final test; no model learns from them."
        )
    return {
        "fold": fold,
        "scored_folds": scored if setup.folds > 1 else scored[-1:],
        "groups": groups,
        "times": times,
    }
