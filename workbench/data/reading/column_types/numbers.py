"""Reading a column as numbers, which flags and times are too."""

from __future__ import annotations

import re

import numpy as np

from workbench.data.reading.column_types.untyped import FEW_LEVELS, UntypedColumn
from workbench.data.reading.grid import EXPONENT_CODE
from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.errors import listed
from workbench.runtime.reading.cells import (
    CURRENCY,
    decimal_evidence,
    number_text,
    read_number,
    read_numbers,
    with_flags,
)
from workbench.runtime.reading.durations import (
    HOURS_MINUTES,
    likely_clock,
    read_duration,
    read_durations,
    with_durations,
)

CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its leading zero or its last digits
SIGN = re.compile(f"%|{CURRENCY}")
MOST_NON_NUMBERS = 0.75  # of `column.probe`: its first distinct cells that are not gaps
STRAY_TIMES = 0.1  # up to this share of the probe, times do not make a column of times
FEW_TIMES = 10  # so few, each repeated, name shifts or slots


def as_any_number(column: UntypedColumn, *, forced: bool) -> Column | None:
    return (
        _as_flags(column, forced=forced)
        or _as_hours(column, forced=forced)
        or as_numbers(column, forced=forced)
    )


def _as_flags(column: UntypedColumn, *, forced: bool) -> Column | None:
    """TRUE and FALSE among 1 and 0. On their own they are categories, which keep their names."""
    if len(column.probe) > FEW_LEVELS:
        return None
    numbers = read_numbers(column.texts, column.grid.reading.decimal)
    values = with_flags(numbers, column.texts)
    is_flag = np.isnan(numbers) & ~np.isnan(values)
    if not is_flag.any() or not np.isin(values[~column.is_gap], (0, 1)).all():
        return None
    if not forced and np.isnan(numbers).all():
        return None
    column.note(f"In '{column.name}', TRUE is read as 1 and FALSE as 0.")
    return Column(column.name, "number", column.by_row(values, holds="numbers"))


def _as_hours(column: UntypedColumn, *, forced: bool) -> Column | None:
    """Times of day and durations. Plain numbers among them are hours already."""
    is_time = np.isfinite(read_durations(column.probe, HOURS_MINUTES))
    if is_time.sum() <= STRAY_TIMES * len(column.probe):
        return None
    looks_like_shifts = len(column.probe) <= min(FEW_TIMES, column.filled_rows / 2)
    if not forced and looks_like_shifts:
        return None
    proven_mark, _ = decimal_evidence(column.texts)
    decimal = column.options.decimal or proven_mark or column.grid.reading.decimal
    clock = likely_clock(column.texts)
    numbers = read_numbers(column.texts, decimal)
    values = with_durations(numbers, column.texts, clock)
    if not forced and not column.has_few_words(values):
        return None

    times = [column.probe[position] for position in np.flatnonzero(is_time)]
    # With one colon, a time could be hours or minutes, so that is the kind to show.
    example = next((time for time in times if time.count(":") == 1), times[0])
    notice = (
        f"'{column.name}' holds times or durations, which are read as hours: "
        f"{example} is {read_duration(example, clock):.4g}."
    )
    if plain := column.texts_where(np.isfinite(numbers)):
        notice += f" Its plain numbers ({listed(plain)}) are taken as hours too."
    column.note(notice)
    hours = column.by_row(values, holds="times")
    return Column(column.name, "number", hours, decimal=decimal, clock=clock)


def as_numbers(column: UntypedColumn, *, forced: bool) -> Column | None:
    decimal, cell_to_check = _choose_decimal(column)
    if not forced and np.isnan(read_numbers(column.probe, decimal)).mean() > MOST_NON_NUMBERS:
        return None
    values = read_numbers(column.texts, decimal)
    if not forced and not _are_amounts(column, values):
        return None
    if cell_to_check:
        value = number_text(read_number(cell_to_check, decimal))
        column.note(
            f"In '{column.name}', {cell_to_check} was read as {value}. "
            "If that is wrong, set the decimal mark."
        )
    if not forced:
        _note_exponent_code(column, decimal)
    _note_signs(column)
    return Column(column.name, "number", column.by_row(values, holds="numbers"), decimal=decimal)


def _choose_decimal(column: UntypedColumn) -> tuple[str, str]:
    """The decimal mark, and a cell such as 1,234 if the user should check how that was read."""
    if column.options.decimal:
        return column.options.decimal, ""
    grid = column.grid
    proven_mark, ambiguous_cell = decimal_evidence(column.texts)
    decimal = proven_mark or grid.reading.decimal
    if not ambiguous_cell or proven_mark == grid.reading.decimal:
        return decimal, ""
    if "." in ambiguous_cell and not proven_mark and not grid.decimal_is_proven:
        decimal = "."  # semicolons alone are too little to make thousands of 1.234
    may_be_european = grid.reading.separator == ";" and not grid.decimal_is_proven
    is_doubtful = "," in ambiguous_cell or decimal == "," or may_be_european
    return decimal, (ambiguous_cell if is_doubtful else "")


def _are_amounts(column: UntypedColumn, values: Array) -> bool:
    """Rather than codes, words, or a spreadsheet's dates."""
    has_fractions = (values[~column.is_gap] % 1 > 0).any()
    texts = column.texts_where(~column.is_gap)
    if not has_fractions and any(CODE.fullmatch(text) for text in texts):
        return False
    if not column.has_few_words(values):
        return False
    return not (column.is_word(values).any() and column.has_serials)


def _note_exponent_code(column: UntypedColumn, decimal: str) -> None:
    if codes := [text for text in column.probe if EXPONENT_CODE.fullmatch(text)]:
        column.note(
            f"In '{column.name}', {codes[0]} was read as {read_number(codes[0], decimal):g}. "
            "If it is a code, set the column's type to category."
        )


def _note_signs(column: UntypedColumn) -> None:
    signs = {sign for text in column.probe for sign in SIGN.findall(text)}
    if "%" in signs:
        column.note(f"'{column.name}' holds percentages; 12% is read as 12.")
    if len(signs) > 1:
        column.note(
            f"'{column.name}' mixes {listed(sorted(signs))}. "
            "The signs are dropped and nothing is converted."
        )
