"""Arithmetic, comparing and joining."""

from __future__ import annotations

import operator
from collections.abc import Iterable

import numpy as np

from ..answer import Array
from ..reading.cells import text_key
from .terms import Term
from .values import (
    TYPE_WORDS,
    Values,
    are_same_numbers,
    as_texts,
    as_type,
    map_cells,
    settled_values,
)

LONGEST_JOINED_CELL = 32_767  # characters, as in a spreadsheet
MOST_JOINED_CHARACTERS = 500_000_000  # in all rows together
ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def calculate_values(symbol: str, left: Values, right: Values, term: Term) -> Values:
    left_type, right_type, result_type = _arithmetic_types(symbol, left, right)
    first = as_type(left, left_type, f"'{symbol}'")
    second = as_type(right, right_type, f"'{symbol}'")
    cells = ARITHMETIC[symbol](first, second)
    is_gap = np.isnan(first) | np.isnan(second)  # numpy has NaN to the power of 0 as 1
    return settled_values(result_type, np.where(is_gap, np.nan, cells), term)


def _arithmetic_types(symbol: str, left: Values, right: Values) -> tuple[str, str, str]:
    """Of the left side, the right side and the result."""
    if symbol == "-" and right.type == "date":
        return "date", "date", "number"
    if symbol == "-" and left.type == "date" and right.term.kind == "text":
        return "date", "date", "number"
    if symbol in "+-" and left.type == "date":
        return "date", "number", "date"
    if symbol == "+" and right.type == "date":
        return "number", "date", "date"
    return "number", "number", "number"


def compare_values(symbol: str, left: Values, right: Values, term: Term) -> Values:
    if symbol in ("=", "<>") and (left.is_empty_quotes or right.is_empty_quotes):
        are_blank = left.blanks & right.blanks
        holds = are_blank if symbol == "=" else ~are_blank
        return Values("truth", holds.astype(float), term)
    shared = _compared_type(left, right, term)
    first = as_type(left, shared, f"'{symbol}'")
    second = as_type(right, shared, f"'{symbol}'")
    test = COMPARISONS[symbol]
    if shared == "text":
        keys = (map_cells(text_key, first), map_cells(text_key, second))
        return Values("truth", map_cells(test, *keys, dtype=float), term)
    holds = test(np.where(are_same_numbers(first, second), second, first), second)
    return Values("truth", np.where(np.isnan(first) | np.isnan(second), np.nan, holds), term)


def _compared_type(left: Values, right: Values, term: Term) -> str:
    types = {left.type, right.type}
    if len(types) == 1:
        return left.type
    if "date" in types:
        return "date"
    if "text" not in types:
        return "number"
    text, other = (left, right) if left.type == "text" else (right, left)
    if text.term.kind == "text":
        return other.type
    raise term.error(
        f"This compares text with {TYPE_WORDS[other.type]}. "
        'Put the value in "quotes", or read a number from the text with VALUE(…).'
    )


def join_values(parts: Iterable[Values], term: Term) -> Values:
    """The size is checked as the parts arrive, before anything of that size is made."""
    columns: list[Array] = []
    characters = 0
    for part in parts:
        columns.append(as_texts(part))
        characters += sum(map(len, filter(None, columns[-1].tolist())))
        if characters > MOST_JOINED_CHARACTERS:
            raise term.error(
                f"This would make more than {MOST_JOINED_CHARACTERS:,} characters of text. "
                "Join fewer texts, or shorten them with LEFT."
            )
    return Values("text", map_cells(_joined_cell, *columns), term)


def _joined_cell(*texts: str) -> str | None:
    joined = "".join(texts)
    return joined if len(joined) <= LONGEST_JOINED_CELL else None
