"""What the decision threshold between two classes does, on the held-out rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.evaluation.diagnostics import sweep
from workbench.model.design.design import Decision
from workbench.model.insight.target import target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Array
from workbench.runtime.nodes.threshold import apply_threshold

UNSET_THRESHOLD = 0.5  # where it is drawn while the design's own rule decides
NEVER_FLAGGED = -1.0  # in place of the probability of a row that gets no answer


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdOutcome:
    """The held-out rows, as table rows, by what becomes of them."""

    threshold: float | None  # as set or as learned
    awaits_training: bool  # it is to be learned, and has not been
    positive_name: str
    caught: Array
    missed: Array
    false_alarms: Array
    left_alone: Array
    cost_of_misses: float
    cost_of_false_alarms: float

    @property
    def positives(self) -> int:
        return len(self.caught) + len(self.missed)

    @property
    def flagged(self) -> int:
        return len(self.caught) + len(self.false_alarms)

    @property
    def cost(self) -> float:
        return self.cost_of_misses + self.cost_of_false_alarms


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdCurves:
    positive_name: str
    thresholds: Array
    recall: Array
    precision: Array
    relative_cost: Array  # as a share of the highest

    def draws_as(self, other: ThresholdCurves) -> bool:
        """A moved threshold makes a new run, but the same curves."""
        return (
            self.positive_name == other.positive_name
            and np.array_equal(self.thresholds, other.thresholds)
            and np.array_equal(self.relative_cost, other.relative_cost)
        )


def threshold_outcome(run: Run, decision: Decision) -> ThresholdOutcome:
    """`decision` may be newer than the run. A learned threshold counts as each fold learned it."""
    positive = run.problem.positive
    answer = run.result.answer
    threshold = run.threshold
    if decision.threshold is not None and not decision.tuned:
        threshold = decision.threshold
        answer = apply_threshold(answer, positive, threshold)
    rows = run.problem.rows[run.rows]
    is_flagged = answer.predictions == positive
    is_positive = run.y == positive
    missed = rows[~is_flagged & is_positive]
    false_alarms = rows[is_flagged & ~is_positive]
    return ThresholdOutcome(
        threshold=threshold,
        awaits_training=decision.tuned and decision != run.design.decision,
        positive_name=target_of(run).positive_name,
        caught=rows[is_flagged & is_positive],
        missed=missed,
        false_alarms=false_alarms,
        left_alone=rows[~is_flagged & ~is_positive],
        cost_of_misses=len(missed) * decision.miss_cost,
        cost_of_false_alarms=len(false_alarms) * decision.false_alarm_cost,
    )


def threshold_curves(run: Run, decision: Decision) -> ThresholdCurves:
    positive = run.problem.positive
    answer = run.result.answer
    chances = np.where(answer.predictions == ABSTAIN, NEVER_FLAGGED, answer.values[:, positive])
    swept = sweep(chances, run.y == positive)
    cost = swept.misses * decision.miss_cost + swept.false_alarms * decision.false_alarm_cost
    is_reached = swept.threshold > NEVER_FLAGGED
    return ThresholdCurves(
        positive_name=target_of(run).positive_name,
        thresholds=swept.threshold[is_reached],
        recall=swept.recall[is_reached],
        precision=swept.precision[is_reached],
        relative_cost=cost[is_reached] / cost[is_reached].max(initial=1e-12),
    )
