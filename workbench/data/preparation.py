"""Applying the analyst's steps to a table. The steps themselves are in `runtime`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.data.formulas.tokens import no_such_column
from workbench.data.roles import CONSTANT, EMPTY, REPEATS_OPENING, with_roles
from workbench.data.step_advice import column_advice, repeats_advice
from workbench.data.step_columns import frame_for_steps, made_column
from workbench.data.table import Table
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted
from workbench.runtime.formulas.terms import FormulaError
from workbench.runtime.steps import ColumnStep, DropRepeats, RowStep, Step, compute_column

LONGEST_SENTENCE = 90  # characters of a step's own, inside a message


class PreparedTable(NamedTuple):
    table: Table  # with the steps' columns, and still with every row
    is_kept: Array  # whether the steps let each row train
    notices: tuple[str, ...] = ()
    left_out: tuple[int, ...] = ()  # for each step, the rows that it left out

    @classmethod
    def before_steps(cls, table: Table) -> PreparedTable:
        return cls(table=table, is_kept=np.ones(table.rows, dtype=bool))


def reason_for(error: UserError) -> str:
    """Without the carets under a formula, which only a terminal lines up."""
    return error.reason if isinstance(error, FormulaError) else str(error)


class StepError(UserError):
    """The step at `position`, counted from 0, cannot be applied."""

    def __init__(self, position: int, step: Step, cause: UserError) -> None:
        super().__init__(f"{step_title(position, step)} cannot be applied. {cause}")
        self.position = position
        self.step = step
        self.reason = reason_for(cause)


def step_title(position: int, step: Step) -> str:
    """Such as "Step 2 (Keep rows where [age] > 17)"."""
    sentence = step.describe()
    if len(sentence) > LONGEST_SENTENCE:
        sentence = sentence[: LONGEST_SENTENCE - 1] + "…"
    return f"Step {position + 1} ({sentence})"


def standing_notices(table: Table, steps: Sequence[Step]) -> list[str]:
    """The reader's notices, without the advice to drop repeats once a step has dropped them all.

    A step over every column may not have, if an id that is no input tells the repeats apart.
    """
    ids = {
        column.name for column in table.columns if column.why_ignored not in ("", EMPTY, CONSTANT)
    }
    compared = [step.columns or table.by_name for step in steps if isinstance(step, DropRepeats)]
    if not any(ids.isdisjoint(names) for names in compared):
        return list(table.notices)
    return [notice for notice in table.notices if not notice.startswith(REPEATS_OPENING)]


def apply_steps(table: Table, steps: Sequence[Step]) -> PreparedTable:
    prepared = PreparedTable.before_steps(table)
    for position, step in enumerate(steps):
        try:
            prepared = apply_step(prepared, step)
        except UserError as error:
            raise StepError(position, step, error) from error
    return prepared


def apply_step(prepared: PreparedTable, step: Step) -> PreparedTable:
    for name in step.reads:
        if name not in prepared.table.by_name:
            raise UserError(no_such_column(name, list(prepared.table.by_name)))
    if isinstance(step, ColumnStep):
        return _with_column(prepared, step)
    assert isinstance(step, RowStep)
    return _with_rows_chosen(prepared, step)


def _with_column(prepared: PreparedTable, step: ColumnStep) -> PreparedTable:
    table = prepared.table
    cells = compute_column(step, frame_for_steps(table, step.reads))
    notices: list[str] = []
    (column,) = with_roles([made_column(step.name, cells)], notices)
    notices += column_advice(step, column, table, prepared.is_kept)
    columns = {**table.by_name, step.name: column}
    return prepared._replace(
        table=replace(table, columns=tuple(columns.values())),
        notices=(*prepared.notices, *notices),
        left_out=(*prepared.left_out, 0),
    )


def _with_rows_chosen(prepared: PreparedTable, step: RowStep) -> PreparedTable:
    rows = np.flatnonzero(prepared.is_kept)
    names = prepared.table.by_name if step.reads_every_column else step.reads
    answers = np.asarray(step.keeps(frame_for_steps(prepared.table, names, rows)), dtype=float)
    dropped = rows[answers != 1]
    if len(dropped) == len(rows):
        raise UserError(
            f"It leaves out all {counted(len(rows), 'row')}, so none is left to train on. "
            "Change the step or remove it."
        )
    is_kept = prepared.is_kept.copy()
    is_kept[dropped] = False
    title = step_title(len(prepared.left_out), step)
    notice = f"{title} leaves out {len(dropped):,} of {counted(len(rows), 'row')}"
    if undecided := int(np.isnan(answers).sum()):
        notice += f", {undecided:,} of them because of a gap"
    advice = repeats_advice(prepared.table, is_kept) if step.reads_every_column else []
    return prepared._replace(
        is_kept=is_kept,
        notices=(*prepared.notices, f"{notice}.", *advice),
        left_out=(*prepared.left_out, len(dropped)),
    )
