"""The user's choices about a table."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from workbench.data.advice import infer_task
from workbench.data.lineage import Lineage, lineage_of
from workbench.data.table import Column
from workbench.model.problem.stakes import Stakes
from workbench.model.problem.target_steps import (
    given_away_by,
)
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.steps import Step


@dataclass(frozen=True)
class Setup:
    """The user's choices about a table. Rows are the table's, counted from 0."""

    target: str = ""
    task: str | None = None  # None infers it
    # "input" or "ignored", for the columns where the user overrode the reader.
    roles: dict[str, str] = field(default_factory=dict)
    folds: int = 5  # 1 is a single hold-out of a fifth
    group: str | None = None
    time: str | None = None
    hide_test: bool = False
    seed: int = 0
    positive: str | None = None
    metric: str | None = None
    sample_rows: int | None = None
    excluded: tuple[int, ...] = ()
    corrections: tuple[tuple[int, float], ...] = ()  # a row, and its target's new value or code
    steps: tuple[Step, ...] = ()
    weight: str | None = None  # the column of row weights
    exposure: str | None = None  # the target is a count or amount per that much of this column
    log_target: bool = False
    rising: tuple[str, ...] = ()  # inputs with which the prediction never falls
    falling: tuple[str, ...] = ()
    stakes: Stakes = field(default_factory=Stakes)

    def is_input(self, column: Column) -> bool:
        if column.name in (self.target, self.group, self.weight, self.exposure):
            return False
        if column.name in self.roles:
            return self.roles[column.name] == "input"
        return not column.why_ignored and column.name not in self.giving_target_away

    @cached_property
    def giving_target_away(self) -> frozenset[str]:
        """Columns that are no inputs unless `roles` says so, for how steps make the target."""
        return given_away_by(self.target, self.steps)

    def task_of(self, target: Column) -> str:
        """As chosen, or else inferred. With an exposure, counts of 0 and 1 are no classes."""
        if self.task:
            return self.task
        if self.exposure and not target.is_coded:
            return NUMBERS
        task = infer_task(target)
        if self.log_target and task == CLASSES and not target.is_coded:
            return NUMBERS if len(np.unique(target.values[~target.gaps()])) > 2 else CLASSES
        return task

    def for_training(self) -> Setup:
        """Without what leaves the dataset as it is. See `Problem.with_metric`."""
        return replace(self, metric=None, stakes=Stakes())


def target_lineage(setup: Setup) -> Lineage:
    return lineage_of(setup.target, setup.steps)
