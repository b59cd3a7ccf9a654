"""One step's work on the rows: what it reads, beside what it makes or decides."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.data.preparation import PreparedTable
from workbench.data.table import Column
from workbench.model.insight.data.steps.listing import effect_of
from workbench.model.problem.preparation import Preparation
from workbench.runtime.answer import Array
from workbench.runtime.errors import listed
from workbench.runtime.figures import show_cell
from workbench.runtime.reading.cells import text_key
from workbench.runtime.steps import MergeCategories, Step

NAMED_VALUES = 4


class RowGroup(NamedTuple):
    title: str
    rows: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class StepPreview:
    columns: list[Column]  # as the step gets them, with those that it reads first
    result: Column | None = None
    groups: list[RowGroup]  # one or two, the more telling first
    words: str = ""


def preview_of_table(before: PreparedTable) -> StepPreview:
    """While there is no step to show."""
    rows = RowGroup("Rows", np.flatnonzero(before.is_kept))
    return StepPreview(columns=list(before.table.columns), groups=[rows])


def preview_of_step(preparation: Preparation, position: int) -> StepPreview:
    stage = preparation.stages[position]
    before = preparation.before(position)
    if stage.fault:
        return preview_of_table(before)
    sources = [before.table.by_name[name] for name in stage.step.reads]
    words = effect_of(preparation, position)
    result = stage.column
    if result is None:
        others = [column for column in before.table.columns if column not in sources]
        left_out = RowGroup("Left out", np.flatnonzero(before.is_kept & ~stage.after.is_kept))
        kept = RowGroup("Kept", np.flatnonzero(stage.after.is_kept))
        groups = [left_out, kept] if len(left_out.rows) else [kept]
        return StepPreview(columns=[*sources, *others], groups=groups, words=words)
    return StepPreview(
        columns=sources,
        result=result,
        groups=_groups_for(stage.step, sources, result),
        words=f"{words} {_values_in_words(result)}".strip(),
    )


def _groups_for(step: Step, sources: list[Column], result: Column) -> list[RowGroup]:
    """Of all rows, since a column is made for those that do not train too."""
    every = RowGroup("All rows", np.arange(len(result.values)))
    if isinstance(step, MergeCategories):
        return [RowGroup("Merged", _rows_holding(sources[0], step.values)), every]
    if result.missing:
        return [every, RowGroup("Gaps", np.flatnonzero(result.gaps()))]
    return [every]


def _rows_holding(column: Column, texts: tuple[str, ...]) -> Array:
    keys = {text_key(text) for text in texts}
    distinct, codes = np.unique(column.values, return_inverse=True)
    is_named = np.array([text_key(column.show(value)) in keys for value in distinct.tolist()])
    return np.flatnonzero(is_named[codes])


def _values_in_words(column: Column) -> str:
    if column.missing == len(column.values):
        return ""
    if column.is_coded:
        return f"Commonest: {listed(column.levels[:NAMED_VALUES], most=NAMED_VALUES)}."
    show = column.show if column.type == "date" else show_cell
    return f"From {show(np.nanmin(column.values))} to {show(np.nanmax(column.values))}."
