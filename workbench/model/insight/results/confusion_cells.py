"""A confusion matrix, and the rows behind its cells."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.model.insight.row_order import sorted_positions
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.errors import counted
from workbench.runtime.figures import show_total


class MixUp(NamedTuple):
    actual: int
    predicted: int
    rows: float  # or their weight


@dataclass(frozen=True, eq=False, kw_only=True)
class Confusion:
    class_names: list[str]
    prediction_names: list[str]  # the classes, and "No answer" if a row got none
    short_names: list[str]  # of those, without a long beginning that all classes share
    counts: Array  # actual × predicted
    shares: Array  # of each actual class
    mix_ups: list[MixUp]  # the commonest first
    weight: str | None = None  # if set, the counts are sums of that column
    # For each held-out row.
    _rows: Array
    _y: Array
    _answer: Answer

    def cell_in_words(self, actual: int, predicted: int) -> str:
        name = self.class_names[actual]
        share = f"{self.shares[actual, predicted]:.1%}"
        count = self.counts[actual, predicted]
        if self.weight is None:
            rows = f"{counted(int(count), 'row')} of “{name}” ({share})"
        else:
            rows = f"Rows of “{name}” that weigh {show_total(count)} ({share})"
        if predicted == actual:
            return f"{rows} answered rightly"
        if predicted == len(self.class_names):
            return f"{rows} left unanswered"
        return f"{rows} taken for “{self.class_names[predicted]}”"

    def rows_in(self, *, actual: int, predicted: int | None) -> Array:
        """The table rows of a cell, or of a whole class, with the worst answered first."""
        answer = self._answer
        is_chosen = self._y == actual
        if predicted is not None:
            label = predicted if predicted < len(self.class_names) else ABSTAIN
            is_chosen &= answer.predictions == label
        chosen = np.flatnonzero(is_chosen)
        chance_of_actual = answer.values[chosen, actual]
        worst_first = chosen[sorted_positions(chance_of_actual, descending=False)]
        return self._rows[worst_first]
