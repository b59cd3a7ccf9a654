"""The probability at which a two-class model calls a row positive."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.engine.combining.ensemble import HELD_OUT, Combiner, Evidence
from workbench.engine.core.base import Classifier
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.threshold import ThresholdNode, apply_threshold


def cheapest_threshold(
    probability: Array, is_positive: Array, false_alarm_cost: float, miss_cost: float
) -> float:
    levels, level_of_row = np.unique(probability, return_inverse=True)
    missed = np.append(0, np.bincount(level_of_row, is_positive).cumsum())
    cleared = np.append(0, np.bincount(level_of_row, ~is_positive).cumsum())
    cost = miss_cost * missed + false_alarm_cost * (cleared[-1] - cleared)
    between = np.concatenate([[0], (levels[:-1] + levels[1:]) / 2, [1 + 1e-9]])
    return float(between[cost.argmin()])


class Threshold(Combiner, Classifier):
    """Wraps one member. A `threshold` of None is tuned to the costs, on out-of-fold answers."""

    def __init__(
        self,
        estimators: Any,
        *,
        positive: int = 1,
        threshold: float | None = None,
        false_alarm_cost: float = 1.0,
        miss_cost: float = 1.0,
        cv: int = 5,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def _needs(self) -> str | None:
        return HELD_OUT if self.threshold is None else None

    def _learn(self, evidence: Evidence | None) -> None:
        self.threshold_ = self.threshold
        if evidence is not None:
            probability, actual = (
                evidence.answers[0].values[:, self.positive],
                evidence.sample.y == self.positive,
            )
            self.threshold_ = cheapest_threshold(
                probability, actual, self.false_alarm_cost, self.miss_cost
            )

    def _combine(self, answers: Sequence[Answer], X: Any) -> Answer:
        return apply_threshold(answers[0], self.positive, self.threshold_)

    def _describe(self) -> ThresholdNode:
        return ThresholdNode(positive=int(self.positive), threshold=float(self.threshold_))
