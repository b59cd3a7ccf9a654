"""Keeping the rows whose value in one column passes a plain test."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..answer import Array
from ..errors import UserError, listed
from ..formulas.calculations import text_contains
from ..formulas.terms import Term
from ..formulas.values import Values, are_same_numbers, as_texts, column_values, map_cells
from ..nodes.node import require
from ..reading.cells import read_number, text_key
from ..reading.dates import read_date
from .step import RowStep, Step, are_all_texts


class FilterTest(NamedTuple):
    words: str
    n_values: int | None  # None for a set of any size
    suits: tuple[str, ...] = ("number", "date", "text")
    opposite: str = ""  # set if it keeps just the rows that this other test leaves out


_MEASURES = ("number", "date")
FILTER_TESTS = {
    "is": FilterTest("is", None),
    "is_not": FilterTest("is not", None, opposite="is"),
    "above": FilterTest("is above", 1, _MEASURES),
    "at_least": FilterTest("is at least", 1, _MEASURES),
    "below": FilterTest("is below", 1, _MEASURES),
    "at_most": FilterTest("is at most", 1, _MEASURES),
    "between": FilterTest("is between", 2, _MEASURES),
    "contains": FilterTest("contains", 1, ("text",)),
    "lacks": FilterTest("does not contain", 1, ("text",), opposite="contains"),
    "blank": FilterTest("is blank", 0),
    "filled": FilterTest("is not blank", 0, opposite="blank"),
}
DATE_TEST_WORDS = {
    "above": "is after",
    "at_least": "is on or after",
    "below": "is before",
    "at_most": "is on or before",
}


@dataclass(frozen=True)
class ValueFilter(RowStep):
    """As a spreadsheet's filter: "is not" keeps the gaps, and a date stands for its whole day."""

    kind = "filter"

    column: str
    test: str  # a key of FILTER_TESTS
    values: tuple[str, ...] = ()  # numbers with a point, dates year first, and "" for the gaps
    holds: str = "text"  # the type of the values: or "number" or "date"

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.column,)

    def describe(self) -> str:
        words = FILTER_TESTS[self.test].words
        if self.holds == "date":
            words = DATE_TEST_WORDS.get(self.test, words)
        shown = (value or "(blank)" for value in self.values)
        values = listed(shown, most=5, quote="'" if self.holds == "text" else "")
        if self.test == "between":
            values = " and ".join(self.values)
        elif len(self.values) > 1:
            words = "is one of" if self.test == "is" else "is none of"
        return f"Keep rows where '{self.column}' {words} {values}".rstrip()

    def renamed(self, old: str, new: str) -> Step:
        return replace(self, column=new) if old == self.column else self

    def check(self) -> None:
        super().check()
        require(self.test in FILTER_TESTS and are_all_texts(self.values), "a filter")
        test = FILTER_TESTS[self.test]
        require(self.holds in test.suits and test.n_values in (None, len(self.values)), "a filter")

    def keeps(self, frame: pd.DataFrame) -> Array:
        column = column_values(frame[self.column], Term("column", self.column))
        opposite = FILTER_TESTS[self.test].opposite
        if opposite:
            return self._passes(opposite, column) != 1
        return self._passes(self.test, column)

    def _passes(self, test: str, column: Values) -> Array:
        if test == "blank":
            return column.gaps
        if test == "contains":
            part = self.values[0]
            return map_cells(lambda text: text_contains(text, part), as_texts(column), dtype=float)
        if self.holds == "text" or (test == "is" and column.type == "text"):
            keys = {text_key(value) for value in self.values}
            passes = map_cells(lambda text: text_key(text) in keys, as_texts(column), dtype=float)
        else:
            passes = self._measures_pass(test, column)
        return np.where(column.gaps, 1.0 if "" in self.values else np.nan, passes)

    def _measures_pass(self, test: str, column: Values) -> Array:
        if column.type != self.holds:
            raise UserError(
                f"'{self.column}' no longer holds {self.holds}s. Change its type, or the filter."
            )
        cells = column.cells
        if self.holds == "number":
            bounds = [read_number(value, ".") for value in self.values]
        else:
            bounds = [read_date(value, day_first=True) for value in self.values]
            if not any(bound % 1 > 0 for bound in bounds):
                cells = np.floor(cells)
        for bound in bounds:
            cells = np.where(are_same_numbers(cells, np.array(bound)), bound, cells)
        if test == "is":
            return np.isin(cells, bounds)
        if test == "between":
            return (cells >= min(bounds)) & (cells <= max(bounds))
        compare = {
            "above": np.greater,
            "at_least": np.greater_equal,
            "below": np.less,
            "at_most": np.less_equal,
        }[test]
        return compare(cells, bounds[0])
