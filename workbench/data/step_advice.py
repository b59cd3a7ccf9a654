"""What an analyst should hear about a step that has been applied."""

from __future__ import annotations

import numpy as np

from workbench.data.roles import ID_REASONS
from workbench.data.step_columns import frame_for_steps
from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted, listed, listed_rows
from workbench.runtime.reading.cells import decimal_evidence, read_numbers
from workbench.runtime.steps import ColumnStep, DropRepeats, FormulaColumn

FEWEST_NUMERIC_LEVELS = 20  # fewer make good categories
PROBED_LEVELS = 300
NUMERIC_SHARE = 0.9


def column_advice(step: ColumnStep, made: Column, table: Table, is_kept: Array) -> list[str]:
    """`table` is the one before the step."""
    notices = []
    is_new_gap = made.gaps() & is_kept
    for name in step.reads:
        is_new_gap &= ~table.by_name[name].gaps()
    if is_new_gap.any():
        rows = np.flatnonzero(is_new_gap)
        notices.append(
            f"'{made.name}' cannot be worked out for {counted(len(rows), 'row')} "
            f"({listed_rows(rows)}), and has a gap there."
        )
    if isinstance(step, FormulaColumn) and _spells_numbers(made):
        notices.append(
            f"'{made.name}' is text that looks like numbers. "
            "If they are amounts, put VALUE(…) around its formula."
        )
    return notices


def _spells_numbers(column: Column) -> bool:
    if len(column.levels) < FEWEST_NUMERIC_LEVELS:
        return False
    texts = column.levels[:PROBED_LEVELS]
    numbers = read_numbers(texts, decimal_evidence(texts).proven or ".")
    return bool(np.isfinite(numbers).mean() >= NUMERIC_SHARE)


def repeats_advice(table: Table, is_kept: Array) -> list[str]:
    """Of the rows that only an id saved from being dropped as repeats."""
    ids = [column.name for column in table.columns if column.why_ignored in ID_REASONS]
    others = [name for name in table.by_name if name not in ids]
    if not ids or not others:
        return []
    frame = frame_for_steps(table, others, np.flatnonzero(is_kept))
    count = int((~DropRepeats().keeps(frame)).sum())
    if not count:
        return []
    return [
        f"{counted(count, 'row differs', 'rows differ')} from an earlier one only in "
        f"{listed(ids)}. To drop those too, choose the columns that must repeat."
    ]
