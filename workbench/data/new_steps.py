"""Steps from what the user typed or chose. `table` is always the one that the step will get."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.data.formulas.binding import bound_to
from workbench.data.formulas.parsing import parse_formula
from workbench.data.step_columns import frame_for_steps
from workbench.data.table import Column, Table
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.formulas.terms import FormulaError, Term
from workbench.runtime.reading.cells import (
    GAP_WORDS,
    decimal_evidence,
    number_text,
    read_number,
    text_key,
)
from workbench.runtime.reading.dates import date_text, order_evidence, read_date
from workbench.runtime.steps import (
    FILTER_TESTS,
    SPLIT_PARTS,
    DropRepeats,
    FormulaColumn,
    FormulaFilter,
    MergeCategories,
    SplitColumn,
    ValueFilter,
)

NO_ROWS = slice(0)
LONGEST_NAME = 255  # characters
NAMED_FORMULA = re.compile(r"\s*(?:\[((?:[^\]]|\]\])*+)\]\s*|([^=]*+))(?<![<>])=(.*)", re.DOTALL)
PROBED_CELLS = 2_000
READ_SHARE = 0.9  # of a split's rows, which must be numbers or dates for it to hold those
LEADING_ZERO = re.compile(r"0\d+")


def name_and_formula(assignment: str) -> tuple[str, str]:
    """The two sides of NAME=EXPR. A name that holds "=" goes in square brackets."""
    match = NAMED_FORMULA.fullmatch(assignment)
    name = _name_in(match) if match else ""
    if not match or not name:
        raise UserError(
            f"{listed([assignment])} does not name its column. "
            "Write NAME=FORMULA, such as ratio=[price]/[area]."
        )
    return name, match[3].strip()


def _name_in(match: re.Match[str]) -> str:
    """Empty if what stands before the = is itself part of a formula, as in IF([a]=1, …)."""
    bracketed, bare, _ = match.groups()
    if bare is None:
        return bracketed.replace("]]", "]").strip()
    return "" if "([" in bare else bare.strip()


def formula_step(name: str, text: str, table: Table) -> FormulaColumn:
    """A FormulaError points at what is wrong with the text, its types included."""
    tree = _tree_for(text, table)
    step = FormulaColumn(name=_column_name(name), text=text, tree=tree)
    step.compute(frame_for_steps(table, step.reads, NO_ROWS))
    return step


def filter_step(text: str, table: Table) -> FormulaFilter:
    step = FormulaFilter(text=text, tree=_tree_for(text, table))
    step.keeps(frame_for_steps(table, step.reads, NO_ROWS))
    return step


def _tree_for(text: str, table: Table) -> Term:
    try:
        return bound_to(table, parse_formula(text, table))
    except FormulaError as error:
        raise error.within(text) from None


def _column_name(typed: str) -> str:
    name = typed.strip()
    if not name:
        raise UserError("The new column has no name. Give it one.")
    if len(name) > LONGEST_NAME:
        raise UserError(f"A column's name may have {LONGEST_NAME} characters. Shorten it.")
    return name


def tests_for(column: Column) -> list[str]:
    """The keys of the FILTER_TESTS that suit it."""
    return [key for key, test in FILTER_TESTS.items() if _held_by(column) in test.suits]


def _held_by(column: Column) -> str:
    return "text" if column.is_coded else column.type


def plain_filter_step(column: str, test: str, values: Sequence[str], table: Table) -> ValueFilter:
    """`values` are as typed. In a set, "" stands for the gaps."""
    tested = table.column(column)
    words = FILTER_TESTS[test].words
    n_values = FILTER_TESTS[test].n_values
    if test not in tests_for(tested):
        raise UserError(f"'{words}' does not suit what '{tested.name}' holds. Choose another test.")
    if n_values is None and not values:
        raise UserError(f"Choose at least one value of '{tested.name}'.")
    if n_values == 0:
        values = ()
    elif n_values and (len(values) != n_values or not all(value.strip() for value in values)):
        raise UserError(f"'{words}' needs {counted(n_values, 'value')}.")
    stored = tuple(stored_value(value.strip(), tested) for value in values)
    return ValueFilter(column=tested.name, test=test, values=stored, holds=_held_by(tested))


def stored_value(typed: str, column: Column) -> str:
    """A value that was typed for a column, as steps keep it: with a point, or year first."""
    if column.is_coded or not typed:
        return typed
    if column.type == "date":
        if order_evidence([typed]).ambiguous:
            raise UserError(f"{typed} can be read in two ways. Write it as 2024-01-31 is written.")
        days = read_date(typed, day_first=order_evidence([typed]).day_first is not False)
        if np.isnan(days):
            raise UserError(f"{listed([typed])} is no date. Write one such as 2024-01-31.")
        return date_text(days)
    proven, ambiguous = decimal_evidence([typed])
    if ambiguous and (column.decimal == "," or "," in typed):
        whole = re.sub("[.,]", "", typed)
        decimal = typed.replace(",", ".")
        raise UserError(f"{typed} can be read in two ways. Write {whole}, or {decimal}0.")
    number = read_number(typed, proven or ".")
    if np.isnan(number):
        raise UserError(f"{listed([typed])} is no number, and '{column.name}' holds numbers.")
    return number_text(number)


def repeats_step(columns: Sequence[str], table: Table) -> DropRepeats:
    """Without `columns`, rows must repeat in all of them."""
    return DropRepeats(columns=tuple(dict.fromkeys(table.column(name).name for name in columns)))


def merge_step(
    column: str, values: Sequence[str], into: str, table: Table, name: str | None = None
) -> MergeCategories:
    """Without a `name`, the merged column takes the place of the old one."""
    merged = table.column(column)
    if not values:
        raise UserError(f"Choose the values of '{merged.name}' to merge.")
    if not into.strip():
        raise UserError("The merged category has no name. Give it one.")
    return MergeCategories(
        name=merged.name if name is None else _column_name(name),
        column=merged.name,
        values=tuple(dict.fromkeys(values)),
        into=into.strip(),
    )


def split_step(
    name: str, column: str, separator: str, part: str, table: Table, *, position: int = 1
) -> SplitColumn:
    """`position` counts from 1, and is for the part "nth"."""
    source = table.column(column)
    if not separator:
        raise UserError(f"Say what stands between the parts of '{source.name}', such as a space.")
    if part not in SPLIT_PARTS or position < 1:
        raise UserError("Choose the first part, the last, the rest, or one by its number from 1.")
    if source.unit and part != "first":
        raise UserError(
            f"'{source.name}' is already read as a number of {source.unit}. "
            "To split its text, change its type to category."
        )
    step = SplitColumn(
        name=_column_name(name),
        column=source.name,
        separator=separator,
        part=part,
        position=position,
    )
    cells = source.texts(slice(None, None, 1 + table.rows // PROBED_CELLS))
    parts = [step.part_of(cell) for cell in cells]
    return _typed_split(step, [part for part in parts if text_key(part) not in GAP_WORDS], table)


def _typed_split(step: SplitColumn, parts: Sequence[str], table: Table) -> SplitColumn:
    if not parts or any(LEADING_ZERO.fullmatch(part) for part in parts):  # 007 is a code
        return step
    decimal = decimal_evidence(parts).proven or table.reading.decimal
    if np.isfinite([read_number(part, decimal) for part in parts]).mean() >= READ_SHARE:
        return replace(step, holds="number", decimal=decimal)
    order = order_evidence(parts)
    if order.ambiguous and order.proven is None:
        return step
    day_first = order.proven is not False
    if np.isfinite([read_date(part, day_first) for part in parts]).mean() >= READ_SHARE:
        return replace(step, holds="date", day_first=day_first)
    return step
