"""A step that is still being written: what it would do, or what is wrong with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from workbench.data.lineage import made_names, resting_on
from workbench.data.preparation import reason_for
from workbench.data.table import Table
from workbench.model.insight.data.steps.preview import (
    StepPreview,
    preview_of_step,
    preview_of_table,
)
from workbench.model.problem.column_choices import with_target
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.setup import Setup
from workbench.model.problem.step_edits import StepEdit, with_step_at
from workbench.runtime.errors import UserError, listed
from workbench.runtime.formulas.terms import FormulaError
from workbench.runtime.reading.cells import name_key
from workbench.runtime.steps import ColumnStep, Step

StepMaker = Callable[[Table], Step]  # gets the table as it is at the step's place


@dataclass(frozen=True, eq=False, kw_only=True)
class StepDraft:
    preview: StepPreview
    fault: str = ""
    place: tuple[int, int] | None = None  # of the fault, in the formula's text
    edit: StepEdit | None = None  # None while the step cannot be used as it is
    # The ways out for a column that reads the target.
    as_target: StepEdit | None = None
    as_ignored: StepEdit | None = None


def draft_step(
    preparation: Preparation, setup: Setup, position: int, make_step: StepMaker | None
) -> StepDraft:
    """For the step at `position`, or past the last for a new one. None is an unfinished form."""
    earlier = preparation.with_steps(setup.steps[:position])
    before = earlier.before(len(earlier.stages))
    if make_step is None:
        return StepDraft(preview=preview_of_table(before))
    try:
        step = make_step(before.table)
        _require_free_name(step, preparation.raw, setup, position)
    except UserError as error:
        place = (error.start, error.end) if isinstance(error, FormulaError) else None
        return StepDraft(preview=preview_of_table(before), fault=reason_for(error), place=place)
    tried = earlier.with_step(step)
    preview = preview_of_step(tried, len(earlier.stages))
    if fault := tried.stages[-1].fault:
        return StepDraft(preview=preview, fault=fault)
    edit = with_step_at(setup, preparation.raw, position, step)
    if isinstance(step, ColumnStep) and (inputs := _inputs_reading_target(step, edit.setup)):
        return _refusal(step, inputs, edit, preview)
    return StepDraft(preview=preview, edit=edit)


def _require_free_name(step: Step, table: Table, setup: Setup, position: int) -> None:
    """A step may take the place of a column that it reads, but of no other."""
    if not isinstance(step, ColumnStep) or step.name in step.reads:
        return
    own = made_names(setup.steps[position : position + 1])
    if step.name in own:
        return
    for name in (*table.by_name, *made_names(setup.steps)):
        if name not in own and name_key(name) == name_key(step.name):
            raise UserError(f"There is a column '{name}' already. Give the new one another name.")


def _inputs_reading_target(step: ColumnStep, setup: Setup) -> list[str]:
    """Among the step's own column, and those that are made from it."""
    touched = {step.name, *resting_on(step.name, setup.steps)}
    return [
        name
        for name in resting_on(setup.target, setup.steps)
        if name in touched
        and name not in (setup.group, setup.weight)
        and setup.roles.get(name) != "ignored"
    ]


def _refusal(
    step: ColumnStep, inputs: list[str], edit: StepEdit, preview: StepPreview
) -> StepDraft:
    setup = edit.setup
    fault = (
        f"{listed(inputs)} would be made from the target '{setup.target}', and so cannot be an "
        "input: it would give the answer away."
    )
    ignoring = replace(setup, roles=setup.roles | dict.fromkeys(inputs, "ignored"))
    news = f"The target is now '{step.name}', in place of '{setup.target}'."
    retargeted = StepEdit(with_target(ignoring, step.name), (*edit.consequences, news))
    return StepDraft(
        preview=preview,
        fault=fault,
        as_target=retargeted if step.name in inputs else None,
        as_ignored=edit._replace(setup=ignoring),
    )


def free_name(wanted: str, taken: set[str]) -> str:
    """`wanted`, with a number after it if a column has that name."""
    keys = {name_key(name) for name in taken}
    name = wanted
    number = 1
    while name_key(name) in keys:
        number += 1
        name = f"{wanted} {number}"
    return name
