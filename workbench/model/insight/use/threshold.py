"""What the decision threshold between two classes does, on the held-out rows."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.evaluation.diagnostics import sweep
from workbench.model.insight.target import target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array

UNSET_THRESHOLD = 0.5  # where it is drawn while the design's own rule decides


@dataclass(frozen=True, kw_only=True)
class ThresholdOutcome:
    threshold: float | None  # as set or as learned
    positive_name: str
    recall: float
    precision: float


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdCurves:
    thresholds: Array
    recall: Array
    precision: Array
    relative_cost: Array  # as a share of the highest
    in_use: float


def threshold_outcome(run: Run) -> ThresholdOutcome:
    return ThresholdOutcome(
        threshold=run.threshold,
        positive_name=target_of(run).positive_name,
        recall=run.result.scores["recall"],
        precision=run.result.scores["precision"],
    )


def threshold_curves(run: Run) -> ThresholdCurves:
    positive = run.problem.positive
    decision = run.design.decision
    swept = sweep(run.result.answer.values[:, positive], run.y == positive)
    cost = swept.misses * decision.miss_cost + swept.false_alarms * decision.false_alarm_cost
    return ThresholdCurves(
        thresholds=swept.threshold,
        recall=swept.recall,
        precision=swept.precision,
        relative_cost=cost / max(cost.max(), 1e-12),
        in_use=UNSET_THRESHOLD if run.threshold is None else run.threshold,
    )
