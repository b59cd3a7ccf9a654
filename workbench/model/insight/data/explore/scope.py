"""The rows that may be explored, and their target."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from workbench.data.table import Table
from workbench.evaluation.dataset import HIDDEN
from workbench.model.problem.classes import find_classes, positive_class
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import CLASSES
from workbench.model.problem.weighting import WeightColumns, find_weighting
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted

NO_TARGET = "Choose a column beside Predict, to see what tells about it."
TEST_UNKNOWN = "The final test's rows are not known until the table can be trained on."


@dataclass(frozen=True, eq=False, kw_only=True)
class ExploredTarget:
    """The target, in the explored rows that have one and that count."""

    name: str
    rows: Array  # of the table
    y: Array  # class positions, numbers, or with an exposure, rates
    weights: Array  # the weight times the exposure
    class_names: tuple[str, ...] = ()
    positive: int = 0
    exposure_name: str = ""
    weight_name: str = ""

    def take(self, positions: Array) -> ExploredTarget:
        rows = self.rows[positions]
        return replace(self, rows=rows, y=self.y[positions], weights=self.weights[positions])

    def commonest_classes(self, most: int) -> tuple[Array, list[str]]:
        """Each row's class, and their names. Beyond `most`, the rarest share the last one."""
        if len(self.class_names) <= most:
            return self.y, list(self.class_names)
        totals = np.bincount(self.y, weights=self.weights, minlength=len(self.class_names))
        kept = np.sort(np.argsort(-totals, kind="stable")[: most - 1])
        positions = np.full(len(totals), len(kept))
        positions[kept] = np.arange(len(kept))
        names = [self.class_names[position] for position in kept]
        return positions[self.y], [*names, f"{len(totals) - len(kept)} others"]


@dataclass(frozen=True, eq=False, kw_only=True)
class ExploredRows:
    table: Table  # with the steps' columns, corrected labels, and every row
    setup: Setup
    rows: Array
    outcome: ExploredTarget | None
    why_no_outcome: str
    summary: str  # which rows these are


def find_scope(preparation: Preparation, setup: Setup, problem: Problem | None) -> ExploredRows:
    """`problem` matters only for a final test, whose rows it knows."""
    table = preparation.table
    if setup.target in table.by_name:
        table = RowEdits(table, setup).corrected_table()
    is_shown = preparation.is_kept.copy()
    is_shown[list(setup.excluded)] = False
    left_out = table.rows - int(is_shown.sum())
    hidden = np.arange(0) if problem is None else problem.rows[problem.data.fold == HIDDEN]
    is_shown[hidden] = False
    try:
        outcome = _find_outcome(table, setup, is_shown)
        why_no_outcome = ""
    except UserError as error:
        outcome = None
        why_no_outcome = str(error)
    if outcome is not None and setup.hide_test and problem is None:
        outcome = None
        why_no_outcome = TEST_UNKNOWN
    rows = np.flatnonzero(is_shown)
    return ExploredRows(
        table=table,
        setup=setup,
        rows=rows,
        outcome=outcome,
        why_no_outcome=why_no_outcome,
        summary=_summary(shown=len(rows), left_out=left_out, hidden=len(hidden)),
    )


def _summary(*, shown: int, left_out: int, hidden: int) -> str:
    apart = []
    if left_out:
        apart.append(f"the {left_out:,} that you left out")
    if hidden:
        apart.append(f"the {hidden:,} of the final test")
    without = f", without {' and '.join(apart)}" if apart else ""
    return f"{counted(shown, 'row')}{without}."


def _find_outcome(table: Table, setup: Setup, is_shown: Array) -> ExploredTarget:
    if setup.target not in table.by_name:
        raise UserError(NO_TARGET)
    target = table.by_name[setup.target]
    weighting = find_weighting(
        table, target=setup.target, weight=setup.weight, exposure=setup.exposure
    )
    rows = np.flatnonzero(weighting.rows_that_count(is_shown & ~target.gaps(), notices=[]))
    values = target.floats()[rows]
    if target.type == "date":
        raise UserError(f"'{target.name}' holds dates, which cannot be predicted.")
    if not len(rows) or values.min() == values.max():
        raise UserError(f"'{target.name}' does not vary, so no column can tell about it.")
    weights = weighting.weights_of(rows)
    outcome = ExploredTarget(
        name=target.name,
        rows=rows,
        y=values,
        weights=np.ones(len(rows)) if weights is None else weights,
        weight_name=setup.weight or "",
    )
    if not target.is_coded and setup.task_of(target) != CLASSES:
        return _per_exposure(outcome, weighting)
    classes = find_classes(target, values)
    return replace(
        outcome,
        y=classes.y,
        class_names=tuple(classes.names),
        positive=positive_class(classes, chosen=setup.positive),
    )


def _per_exposure(outcome: ExploredTarget, weighting: WeightColumns) -> ExploredTarget:
    if weighting.exposure is None:
        return outcome
    exposure = weighting.exposure.values[outcome.rows]
    return replace(
        outcome,
        y=outcome.y / exposure,
        weights=outcome.weights * exposure,
        exposure_name=weighting.exposure.name,
    )
