"""The steps that make a column. Those that choose rows never reach a model's pipeline."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from workbench.model.export.sql.arithmetic import case
from workbench.model.export.sql.cells import Cells, as_text, settled_date
from workbench.model.export.sql.dates import date_in_text
from workbench.model.export.sql.formulas import Columns, write_formula
from workbench.model.export.sql.numbers import number_in_text
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.texts import around, is_among, key_of, tidied
from workbench.runtime.reading.cells import ERROR_CELLS, text_key
from workbench.runtime.steps import ColumnStep, FormulaColumn, MergeCategories, SplitColumn


def write_step(query: Query, step: ColumnStep, columns: Columns) -> Cells:
    """As `compute_column`."""
    if step.kind not in STEP_WRITERS:
        raise query.refusal("its kind of step has no SQL")
    cells = STEP_WRITERS[step.kind](query, step, columns)
    if cells.type != "text":
        return Cells("date" if cells.type == "date" else "number", cells.sql)
    text = query.let(tidied(query, cells.sql))
    is_gap = is_among(query, query.let(f"LOWER({text})"), ["", *ERROR_CELLS])
    return Cells("text", query.let(case((is_gap, "NULL"), otherwise=text)), cells.letters)


def _formula(query: Query, step: FormulaColumn, columns: Columns) -> Cells:
    return write_formula(query, step.tree, columns)


def _merge(query: Query, step: MergeCategories, columns: Columns) -> Cells:
    text = as_text(query, columns(step.column))
    is_merged = is_among(query, key_of(query, text.sql, step.values), step.values)
    if "" in map(text_key, step.values):
        is_merged += f" OR {text.sql} IS NULL"
    merged = case((is_merged, query.text(step.into)), otherwise=text.sql)
    return Cells("text", query.let(merged), text.letters + step.into)


def _split(query: Query, step: SplitColumn, columns: Columns) -> Cells:
    text = as_text(query, columns(step.column))
    whole = query.let(tidied(query, text.sql)) if step.separator == " " else text.sql
    part = query.let(f"TRIM({_part(query, step, whole)})")
    if step.holds == "number":
        return Cells("number", number_in_text(query, part, step.decimal))
    if step.holds == "date":
        return settled_date(query, date_in_text(query, part, day_first=step.day_first))
    return Cells("text", part, text.letters)


def _part(query: Query, step: SplitColumn, text: str) -> str:
    if step.part == "rest":
        return around(query, text, step.separator, 1).after
    if step.part == "last":
        return f"COALESCE({around(query, text, step.separator, -1).after}, {text})"
    if step.part == "nth" and step.position > 1:
        text = around(query, text, step.separator, step.position - 1).after
    return f"COALESCE({around(query, text, step.separator, 1).before}, {text})"


STEP_WRITERS: dict[str, Callable[[Query, Any, Columns], Cells]] = {
    "formula": _formula,
    "split": _split,
    "merge": _merge,
}
