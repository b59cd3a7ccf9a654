"""Each step as a sentence, with what it does to the table."""

from __future__ import annotations

from typing import NamedTuple

from workbench.data.table import Column
from workbench.model.problem.preparation import Preparation, StepResult
from workbench.model.problem.setup import Setup
from workbench.runtime.errors import counted

WORKING = "Working it out…"
CONTENTS = {"number": "numbers", "date": "dates", "text": "free text"}


class StepLine(NamedTuple):
    sentence: str
    effect: str  # or why the step cannot be done
    is_broken: bool = False


def step_lines(preparation: Preparation, setup: Setup) -> list[StepLine]:
    """Of the setup's steps, which the preparation may not have caught up with."""
    if preparation.steps != setup.steps:
        return [StepLine(step.describe(), WORKING) for step in setup.steps]
    lines = []
    for position, stage in enumerate(preparation.stages):
        effect = preparation.fault_of(position) or effect_of(preparation, position)
        if stage.column is not None:
            effect += f" {_role_in_words(stage.column, setup)}"
        lines.append(StepLine(stage.step.describe(), effect.strip(), is_broken=bool(stage.fault)))
    return lines


def effect_of(preparation: Preparation, position: int) -> str:
    """Of a step that could be done."""
    stage = preparation.stages[position]
    column = stage.column
    if column is None:
        return _rows_in_words(stage)
    contents = CONTENTS.get(column.type) or counted(len(column.levels), "category", "categories")
    gaps = counted(column.missing, "gap") if column.missing else "no gaps"
    if column.name in preparation.before(position).table.by_name:
        return f"Changes the column, which now holds {contents}, with {gaps}."
    return f"Makes a column of {contents}, with {gaps}."


def _rows_in_words(stage: StepResult) -> str:
    kept = int(stage.after.is_kept.sum())
    if not stage.rows_left_out:
        return f"Leaves out none of the {counted(kept, 'row')}."
    return f"Leaves out {counted(stage.rows_left_out, 'row')}, and keeps {kept:,}."


def _role_in_words(column: Column, setup: Setup) -> str:
    if column.name == setup.target:
        return "It is the target."
    if setup.is_input(column):
        return ""
    if column.why_ignored:
        return f"It is {column.why_ignored}, so it is not an input."
    return "It is not an input."


def steps_in_brief(preparation: Preparation) -> str:
    """Such as "3 steps: 2 columns made, 120 rows left out"."""
    broken = sum(bool(stage.fault) for stage in preparation.stages)
    made = len(preparation.table.columns) - len(preparation.raw.columns)
    facts = {
        f"{broken:,} broken": broken,
        f"{counted(made, 'column')} made": made,
        f"{counted(preparation.rows_left_out, 'row')} left out": preparation.rows_left_out,
    }
    told = ", ".join(fact for fact, count in facts.items() if count)
    steps = counted(len(preparation.stages), "step")
    return f"{steps}: {told}" if told else steps
