"""The range around a predicted number: multiples of the error that is usual for such a row."""

from __future__ import annotations

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from .answer import TIE, Answer, Array, PlainRecord, in_parts
from .array_types import Matrix, Vector
from .errors import UserError
from .nodes.node import Node, TreeSummer, require
from .nodes.records import part_from_record, part_to_record

NO_RANGES_FOR_CLASSES = (
    "This model predicts classes, which have no range. Use their probabilities instead."
)
NO_RANGES_STORED = (
    "This model was exported without ranges. Open its project and export it again, "
    "or score with the project itself."
)


def show_level(level: float) -> str:
    return f"{100 * level:.10g}%"


def check_level(level: Any) -> None:
    if not isinstance(level, numbers.Real) or not 0 < float(level) < 1:
        raise UserError(
            f"The level of a range must be above 0 and below 1, such as 0.9, not {level!r}."
        )


@dataclass(frozen=True, eq=False)
class ErrorSpread:
    """How large an error is usual: a line in the prediction, times what trees make of the row."""

    base: float
    growth: float  # for each unit of a prediction above zero
    factors: tuple[Node, ...] = ()  # each reads a row and then its prediction; they are averaged

    def of(self, X: Array, predictions: Array, summer: TreeSummer) -> Array:
        line = self.base + self.growth * np.maximum(predictions, 0)
        if not self.factors or not len(X):
            return line

        def mean_factor(rows: slice) -> Answer:
            inputs = np.column_stack([X[rows], predictions[rows]])
            factors = [node.answer(inputs, summer).values for node in self.factors]
            return Answer(np.mean(factors, axis=0))

        return line * in_parts(mean_factor, len(X), X.shape[1] + 1).predictions


@dataclass(frozen=True, eq=False)
class Reach:
    """How many spreads a range reaches each way. It is interpolated in level and in prediction."""

    levels: Vector  # rising from 0
    centres: Vector  # the middle prediction of each band of rows, rising
    below: Matrix  # bands × levels
    above: Matrix
    n_rows: int  # that it was learned from; with weights, as many equal rows as tell as much
    has_no_negatives: bool

    def around(self, predictions: Array, spreads: Array, level: float) -> Array:
        """Rows × 2. A range always holds its prediction, even one that has dipped below zero."""
        check_level(level)
        self._require_enough_rows(level)
        lower = predictions - spreads * self._at(self.below, predictions, level)
        upper = predictions + spreads * self._at(self.above, predictions, level)
        if self.has_no_negatives:
            lower = np.minimum(np.maximum(lower, 0), predictions)
        return np.column_stack([lower, upper])

    def _at(self, table: Array, predictions: Array, level: float) -> Array:
        by_band = [np.interp(level, self.levels, by_level) for by_level in table]
        return np.interp(predictions, self.centres, by_band)

    def _require_enough_rows(self, level: float) -> None:
        highest = (self.n_rows - 1) / (self.n_rows + 1)  # from the least error seen to the largest
        if level > highest + TIE:
            usable = self.levels[self.levels <= highest + TIE].max()
            choose = f"Choose a level of {show_level(usable)} or less, or train"
            raise UserError(
                f"There are too few held-out rows for a {show_level(level)} range. "
                f"{choose if usable else 'Train'} on more rows."
            )


@dataclass(frozen=True, eq=False)
class Intervals:
    spread: ErrorSpread
    reach: Reach
    has_exposure: bool = False  # in the last column; without any of it, nothing can happen

    def bounds(self, X: Array, predictions: Array, level: float, summer: TreeSummer) -> Array:
        """Rows × 2, and NaN where the prediction is."""
        spreads = self.spread.of(X, predictions, summer)
        if self.has_exposure:
            spreads = np.where(X[:, -1] == 0, 0, spreads)
        return self.reach.around(predictions, spreads, level)

    def to_record(self) -> PlainRecord:
        return part_to_record(self)

    @classmethod
    def from_record(cls, record: PlainRecord) -> Intervals:
        intervals = part_from_record(cls, record, where="intervals")
        reach = intervals.reach
        shape = (len(reach.centres), len(reach.levels))
        require(reach.below.shape == reach.above.shape == shape, "the size of a range's tables")
        require(min(shape) > 0, "the size of a range's tables")
        return intervals
