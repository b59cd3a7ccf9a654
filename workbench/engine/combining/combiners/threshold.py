"""The probability at which a two-class model calls a row positive."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.threshold import ThresholdNode, apply_threshold

ABOVE_CERTAINTY = 1 + 1e-9  # no row reaches it, so none is positive


def cheapest_threshold(
    probability: Array, is_positive: Array, false_alarm_cost: float, miss_cost: float
) -> float:
    """Tries every cut: below all the probabilities, between each two, and above them all."""
    levels, level_of_row = np.unique(probability, return_inverse=True)
    midpoints = (levels[:-1] + levels[1:]) / 2
    cuts = np.concatenate([[0], midpoints, [ABOVE_CERTAINTY]])

    misses = np.append(0, np.bincount(level_of_row, is_positive).cumsum())
    negatives_below = np.append(0, np.bincount(level_of_row, ~is_positive).cumsum())
    false_alarms = negatives_below[-1] - negatives_below
    costs = miss_cost * misses + false_alarm_cost * false_alarms
    return float(cuts[costs.argmin()])


@dataclass(frozen=True)
class LearnedThreshold:
    positive: int
    threshold: float

    def combine(self, answers: Sequence[Answer], X: Array | None) -> Answer:
        return apply_threshold(answers[0], self.positive, self.threshold)

    def to_node(self) -> ThresholdNode:
        return ThresholdNode(positive=int(self.positive), threshold=float(self.threshold))


@dataclass(frozen=True, kw_only=True)
class ThresholdCombiner:
    """Relabels the answers of one member."""

    positive: int  # the position of the positive class
    threshold: float | None  # None tunes it to the costs
    false_alarm_cost: float = 1.0
    miss_cost: float = 1.0

    reads = "values"
    reads_inputs = False
    trains_model = False

    @property
    def needs(self) -> Needs:
        return Needs.HELD_OUT_ANSWERS if self.threshold is None else Needs.NOTHING

    def learn(self, evidence: Evidence | None) -> LearnedThreshold:
        if self.threshold is not None:
            return LearnedThreshold(positive=self.positive, threshold=self.threshold)
        assert evidence is not None
        cheapest = cheapest_threshold(
            probability=evidence.answers[0].values[:, self.positive],
            is_positive=evidence.sample.y == self.positive,
            false_alarm_cost=self.false_alarm_cost,
            miss_cost=self.miss_cost,
        )
        return LearnedThreshold(positive=self.positive, threshold=cheapest)
