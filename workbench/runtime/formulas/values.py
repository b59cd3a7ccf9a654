"""What a part of a formula comes to in each row, and how one type stands in for another."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..answer import Array
from ..date_cells import date_cells, days_in_cells, holds_dates
from ..reading.cells import FLAG_WORDS, number_text, text_key
from ..reading.dates import date_text, from_datetimes, read_date, to_datetimes
from .terms import FormulaError, Term

FIRST_DAY = -719_162  # 1 January of the year 1
LAST_DAY = 2_932_896  # 31 December 9999
SAME_WITHIN = 2e-15  # a spreadsheet keeps 15 digits, so there 0.1 + 0.2 equals 0.3
TYPE_WORDS = {"number": "a number", "date": "a date", "text": "text", "truth": "TRUE or FALSE"}


class Values(NamedTuple):
    """Text is objects with None for a gap. All else is floats with NaN: dates as days since 1970,
    and truths as 1 and 0.
    """

    type: str  # a key of TYPE_WORDS
    cells: Array
    term: Term  # for errors to point at

    @property
    def gaps(self) -> Array:
        return pd.isna(self.cells)

    @property
    def blanks(self) -> Array:
        return self.gaps | (self.cells == "") if self.type == "text" else self.gaps

    @property
    def is_empty_quotes(self) -> bool:
        """Spreadsheet users write "" for a gap of any type."""
        return self.term.kind == "text" and not self.term.value


def settled_values(value_type: str, cells: Array, term: Term) -> Values:
    """What is infinite, or is no date of the calendar, becomes a gap."""
    if value_type == "date":
        cells = np.where((cells >= FIRST_DAY) & (cells < LAST_DAY + 1), cells, np.nan)
        cells = from_datetimes(to_datetimes(cells))  # to the second, as a column holds them
    elif value_type != "text":
        cells = np.where(np.isfinite(cells), cells, np.nan) + 0.0  # which turns -0 into 0
    return Values(value_type, cells, term)


def column_values(column: pd.Series, term: Term) -> Values:
    """From the form that steps see."""
    if holds_dates(column):
        return Values("date", days_in_cells(column), term)
    if pd.api.types.is_numeric_dtype(column):
        return Values("number", column.to_numpy(dtype=float), term)
    texts = column.to_numpy(dtype=object, copy=True)
    texts[texts == ""] = None
    return Values("text", texts, term)


def values_column(values: Values, index: pd.Index) -> pd.Series:
    if values.type == "date":
        return pd.Series(date_cells(values.cells), index=index)
    return pd.Series(values.cells, index=index, dtype=values.cells.dtype, copy=True)


def map_cells(function: Callable[..., Any], *arguments: Array, dtype: type = object) -> Array:
    """Calls the function once for each distinct row. A row with a gap gives a gap."""
    is_known = ~np.logical_or.reduce([pd.isna(cells) for cells in arguments])
    remembering = lru_cache(maxsize=None)(function)
    results: Array = np.full(len(is_known), None if dtype is object else np.nan, dtype=dtype)
    results[is_known] = list(map(remembering, *(cells[is_known].tolist() for cells in arguments)))
    return results


def are_same_numbers(left: Array, right: Array) -> Array:
    are_whole = (left == np.floor(left)) & (right == np.floor(right))  # as long ids are
    are_near = np.abs(left - right) <= SAME_WITHIN * np.abs(left)
    return (left == right) | (are_near & ~are_whole)


def as_texts(values: Values) -> Array:
    if values.type == "text":
        return values.cells
    show = {"number": _spreadsheet_number, "date": date_text, "truth": _truth_word}[values.type]
    return map_cells(show, values.cells)


def _spreadsheet_number(number: float) -> str:
    return number_text(number if number.is_integer() else float(f"{number:.15g}"))


def _truth_word(truth: float) -> str:
    return "TRUE" if truth else "FALSE"


def read_flags(texts: Array) -> Array:
    return map_cells(lambda text: FLAG_WORDS.get(text_key(text), np.nan), texts, dtype=float)


def as_type(values: Values, wanted: str, user: str) -> Array:
    """The cells as that type, or an error that names the `user`, a function or an operator."""
    if values.type == wanted:
        return values.cells
    if wanted == "text":
        return as_texts(values)
    if {values.type, wanted} == {"number", "truth"}:
        return values.cells if wanted == "number" else np.abs(np.sign(values.cells))
    if values.term.kind == "text":
        constant = _quoted_constant(values.term.value, wanted)
        if not np.isnan(constant):
            return np.full(len(values.cells), constant)
    raise type_error(values, wanted, user)


def _quoted_constant(text: str, wanted: str) -> float:
    if wanted == "date" and text[:4].isdigit():  # other orders mean two things
        return read_date(text, day_first=True)
    if wanted == "truth":
        return FLAG_WORDS.get(text_key(text), np.nan)
    return np.nan


def type_error(values: Values, wanted: str, user: str) -> FormulaError:
    term = values.term
    subject = f"'{term.value}'" if term.kind in ("column", "flags") else "this"
    reason = f"{user} needs {TYPE_WORDS[wanted]} here, but {subject} is {TYPE_WORDS[values.type]}."
    return term.error(f"{reason} {_way_to_type(values, wanted)}")


def _way_to_type(values: Values, wanted: str) -> str:
    if wanted == "truth":
        return "Compare it with something, using = or >."
    if wanted == "date" and values.term.kind == "column":
        return "Change the column's type, or build a date with DATE(year, month, day)."
    if wanted == "date":
        return 'Write a date as DATE(2024, 1, 31) or "2024-01-31".'
    if values.type == "date":
        return "YEAR, MONTH and DAYS make numbers of dates."
    if values.term.kind == "text":
        return "Numbers have no quotes, and a column's name goes in [square brackets]."
    return "VALUE(…) reads a number from text, and & joins texts."
