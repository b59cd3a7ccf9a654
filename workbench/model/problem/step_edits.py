"""Adding, changing, moving and removing a step, and what that does to the rest of a setup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.data.lineage import made_names
from workbench.data.table import Table
from workbench.model.problem.column_choices import (
    uses_of,
    with_choices_among,
    with_column_renamed,
    with_target,
)
from workbench.model.problem.likely_target import suggest_target
from workbench.model.problem.setup import Setup, target_lineage
from workbench.runtime.errors import counted
from workbench.runtime.steps import ColumnStep, Step


class StepEdit(NamedTuple):
    setup: Setup
    consequences: tuple[str, ...] = ()  # sentences about the other choices that had to change


def with_step_at(setup: Setup, table: Table, position: int, step: Step) -> StepEdit:
    """In place of the step there, or else at the end. `table` is the one before all steps."""
    if position < len(setup.steps):
        setup = _following_new_name(setup, table, position, step)
    steps = (*setup.steps[:position], step, *setup.steps[position + 1 :])
    return _with_steps(setup, table, steps)


def without_step(setup: Setup, table: Table, position: int) -> StepEdit:
    """Later steps that read its column stay, and are shown as broken."""
    return _with_steps(setup, table, (*setup.steps[:position], *setup.steps[position + 1 :]))


def with_step_moved(setup: Setup, table: Table, position: int, to: int) -> StepEdit:
    steps = list(setup.steps)
    steps.insert(to, steps.pop(position))
    return _with_steps(setup, table, steps)


def _following_new_name(setup: Setup, table: Table, position: int, step: Step) -> Setup:
    """If `step` gives the column made at `position` another name, all that names it follows."""
    earlier = setup.steps[position]
    if not isinstance(earlier, ColumnStep) or not isinstance(step, ColumnStep):
        return setup
    old = earlier.name
    new = step.name
    present = {*table.by_name, *made_names(setup.steps[:position])}
    if old == new or old in present or new in present:
        return setup
    steps = [*setup.steps[:position], replace(earlier, name=new)]
    for later in setup.steps[position + 1 :]:
        renamed = later.renamed(old, new)
        if isinstance(renamed, ColumnStep) and renamed.name == old:  # it changes it in place
            renamed = replace(renamed, name=new)
        steps.append(renamed)
    return replace(with_column_renamed(setup, old, new), steps=tuple(steps))


def _with_steps(before: Setup, table: Table, steps: Sequence[Step]) -> StepEdit:
    names = {*table.by_name, *made_names(steps)}
    setup = with_choices_among(replace(before, steps=tuple(steps)), names)
    consequences = [
        f"'{name}' is gone, so it is no longer {use}."
        for name in dict.fromkeys(made_names(before.steps))
        if name not in names
        for use in uses_of(name, before)
    ]
    if before.target not in names:
        setup = with_target(setup, _next_target(before, table))
        consequences.append(f"'{before.target}' is gone, so the target is now '{setup.target}'.")
    elif target_lineage(setup) != target_lineage(before):
        setup = replace(setup, task=None, positive=None, corrections=())
    if before.corrections and not setup.corrections:
        dropped = counted(len(before.corrections), "corrected label was", "corrected labels were")
        consequences.append(f"The target's values have changed, so {dropped} dropped.")
    return StepEdit(setup=setup, consequences=tuple(consequences))


def _next_target(before: Setup, table: Table) -> str:
    """The column that the lost one was first made from, if there is one."""
    read = [name for step in target_lineage(before).steps for name in step.reads]
    return next((name for name in read if name in table.by_name), suggest_target(table))
