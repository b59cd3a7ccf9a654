"""The probability at which a two-class model calls a row positive."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.threshold import ThresholdNode, apply_threshold

ABOVE_CERTAINTY = 1 + 1e-9  # no row reaches it, so none is positive


class _Cuts(NamedTuple):
    """Every threshold: below all the probabilities, between each two, and above them all."""

    thresholds: Array
    misses: Array
    false_alarms: Array

    @property
    def positives(self) -> float:
        return self.misses[-1]

    @property
    def negatives(self) -> float:
        return self.false_alarms[0]


def _every_cut(probability: Array, is_positive: Array, weights: Array | None) -> _Cuts:
    levels, level_of_row = np.unique(probability, return_inverse=True)
    midpoints = (levels[:-1] + levels[1:]) / 2

    def total_below(is_counted: Array) -> Array:
        counted = is_counted if weights is None else np.where(is_counted, weights, 0)
        return np.append(0, np.bincount(level_of_row, counted).cumsum())

    negatives_below = total_below(~is_positive)
    return _Cuts(
        thresholds=np.concatenate([[0], midpoints, [ABOVE_CERTAINTY]]),
        misses=total_below(is_positive),
        false_alarms=negatives_below[-1] - negatives_below,
    )


def cheapest_threshold(
    probability: Array,
    is_positive: Array,
    false_alarm_cost: float,
    miss_cost: float,
    weights: Array | None = None,
) -> float:
    cuts = _every_cut(probability, is_positive, weights)
    costs = miss_cost * cuts.misses + false_alarm_cost * cuts.false_alarms
    return float(cuts.thresholds[costs.argmin()])


def _f1(cuts: _Cuts) -> Array:
    caught = cuts.positives - cuts.misses
    return 2 * caught / (cuts.positives + caught + cuts.false_alarms)


def _balanced_accuracy(cuts: _Cuts) -> Array:
    return 1 - (cuts.misses / cuts.positives + cuts.false_alarms / cuts.negatives) / 2


# Accuracy is what equal costs give. Recall or precision alone would flag every row, or one.
THRESHOLD_METRICS = {"f1": _f1, "balanced_accuracy": _balanced_accuracy}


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
    metric: str | None = None  # of THRESHOLD_METRICS, to be tuned to in place of the costs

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
        return LearnedThreshold(positive=self.positive, threshold=self._tuned(evidence))

    def _tuned(self, evidence: Evidence) -> float:
        probability = evidence.answers[0].values[:, self.positive]
        is_positive = evidence.sample.y == self.positive
        weights = evidence.sample.weights
        has_both_classes = is_positive.any() and not is_positive.all()
        if self.metric is not None and has_both_classes:
            cuts = _every_cut(probability, is_positive, weights)
            return float(cuts.thresholds[THRESHOLD_METRICS[self.metric](cuts).argmax()])
        return cheapest_threshold(
            probability=probability,
            is_positive=is_positive,
            false_alarm_cost=self.false_alarm_cost,
            miss_cost=self.miss_cost,
            weights=weights,
        )
