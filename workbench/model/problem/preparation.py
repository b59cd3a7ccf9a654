"""A table taken through its steps one at a time. A step that fails is noted and passed over."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.data.preparation import PreparedTable, apply_step, reason_for
from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.runtime.steps import ColumnStep, Step


@dataclass(frozen=True, eq=False, kw_only=True)
class StepResult:
    """What one step did."""

    step: Step
    after: PreparedTable
    rows_left_out: int = 0
    fault: str = ""  # why it could not be done

    @property
    def column(self) -> Column | None:
        """The one that it made."""
        if self.fault or not isinstance(self.step, ColumnStep):
            return None
        return self.after.table.by_name[self.step.name]


@dataclass(frozen=True, eq=False)
class Preparation:
    raw: Table
    stages: tuple[StepResult, ...] = ()

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(stage.step for stage in self.stages)

    @property
    def table(self) -> Table:
        """With the steps' columns, and still with every row."""
        return self.stages[-1].after.table if self.stages else self.raw

    @property
    def is_kept(self) -> Array:
        return self.before(len(self.stages)).is_kept

    @property
    def rows_left_out(self) -> int:
        return sum(stage.rows_left_out for stage in self.stages)

    @cached_property
    def made_by(self) -> dict[str, int]:
        """For each column that steps made or changed, the position of the last one that did."""
        return {
            stage.column.name: position
            for position, stage in enumerate(self.stages)
            if stage.column is not None
        }

    @property
    def obstacle(self) -> str:
        """Why nothing can be trained yet, if a step is broken."""
        for position in range(len(self.stages)):
            if fault := self.fault_of(position):
                return f"Step {position + 1} cannot be done: see Steps, in the Data tab. {fault}"
        return ""

    def fault_of(self, position: int) -> str:
        """Where the cause is another step, it names that one."""
        stage = self.stages[position]
        if not stage.fault:
            return ""
        missing = set(stage.step.reads) - set(stage.after.table.by_name)
        for other, step in enumerate(self.steps):
            if not isinstance(step, ColumnStep) or step.name not in missing - set(step.reads):
                continue
            if other > position:
                return f"It reads '{step.name}', which step {other + 1} makes. Move it below that."
            return f"It reads '{step.name}', which step {other + 1} could not make."
        return stage.fault

    def before(self, position: int) -> PreparedTable:
        """What the step at that position gets."""
        if position == 0:
            return PreparedTable.before_steps(self.raw)
        return self.stages[position - 1].after

    def left_out_by(self, row: int) -> int | None:
        """The position of the step that leaves a row out, if one does."""
        for position, stage in enumerate(self.stages):
            if not stage.after.is_kept[row]:
                return position
        return None

    def with_step(self, step: Step) -> Preparation:
        before = self.before(len(self.stages))
        try:
            after = apply_step(before, step)
        except UserError as error:
            stage = StepResult(step=step, after=before, fault=reason_for(error))
        else:
            stage = StepResult(step=step, after=after, rows_left_out=after.left_out[-1])
        return replace(self, stages=(*self.stages, stage))

    def with_steps(self, steps: Sequence[Step]) -> Preparation:
        """In place of its own. Those that both lists begin with are not done again."""
        shared = 0
        for own, other in zip(self.steps, steps, strict=False):
            if own != other:
                break
            shared += 1
        if shared == len(steps) == len(self.stages):
            return self
        preparation = replace(self, stages=self.stages[:shared])
        for step in steps[shared:]:
            preparation = preparation.with_step(step)
        return preparation
