"""Walking a formula's tree over a frame."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from .functions import FUNCTIONS
from .operators import COMPARISONS, calculate_values, compare_values, join_values
from .terms import Term
from .values import Values, as_type, column_values, read_flags


def evaluate_formula(tree: Term, frame: pd.DataFrame) -> Values:
    """Types do not depend on cells, so a pass over no rows finds their errors before any work."""
    with np.errstate(all="ignore"):  # what numpy would warn of becomes a gap
        _Evaluation(frame.iloc[:0]).of(tree)
        return _Evaluation(frame).of(tree)


class _Evaluation:
    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame
        self._columns: dict[str, Values] = {}

    def of(self, term: Term) -> Values:
        if term.kind in ("column", "flags"):
            return self._column(term)
        if term.kind == "call":
            return FUNCTIONS[term.value].call([self.of(part) for part in term.parts], term)
        if term.kind == "negate":
            return Values("number", 0.0 - as_type(self.of(term.parts[0]), "number", "'-'"), term)
        if term.kind == "chain":
            return self._chain(term)
        constant = np.array(term.value, dtype=object if term.kind == "text" else float)
        return Values(term.kind, np.broadcast_to(constant, len(self._frame)), term)

    def _column(self, term: Term) -> Values:
        if term.value not in self._columns:
            self._columns[term.value] = column_values(self._frame[term.value], term)
        values = self._columns[term.value]._replace(term=term)
        if term.kind == "flags" and values.type == "text":
            return Values("truth", read_flags(values.cells), term)
        return values

    def _chain(self, term: Term) -> Values:
        if term.value[0] == "&":
            return join_values(map(self.of, term.parts), term)
        result = self.of(term.parts[0])
        for symbol, part in zip(term.value, term.parts[1:]):
            apply = compare_values if symbol in COMPARISONS else calculate_values
            result = apply(symbol, result, self.of(part), replace(term, end=part.end))
        return result
