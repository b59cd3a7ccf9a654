"""What the decision threshold between two classes does, on the held-out rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.evaluation.diagnostics import sweep
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Decision
from workbench.model.insight.target import target_of
from workbench.model.training.metric_choice import threshold_metric
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Array
from workbench.runtime.figures import show_number
from workbench.runtime.nodes.threshold import ThresholdNode, apply_threshold

UNSET_THRESHOLD = 0.5  # where it is drawn while the design's own rule decides
NEVER_FLAGGED = -1.0  # in place of the probability of a row that gets no answer


class Totals(NamedTuple):
    """Numbers of rows, or the sums of their weights."""

    caught: float
    missed: float
    false_alarms: float
    left_alone: float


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
    totals: Totals
    weight: str | None  # the column that the totals are sums of
    cost_of_misses: float
    cost_of_false_alarms: float

    @property
    def positives(self) -> float:
        return self.totals.caught + self.totals.missed

    @property
    def flagged(self) -> float:
        return self.totals.caught + self.totals.false_alarms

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
    weights = run.weights

    def total(is_counted: Array) -> float:
        return int(is_counted.sum()) if weights is None else float(weights[is_counted].sum())

    totals = Totals(
        caught=total(is_flagged & is_positive),
        missed=total(~is_flagged & is_positive),
        false_alarms=total(is_flagged & ~is_positive),
        left_alone=total(~is_flagged & ~is_positive),
    )
    return ThresholdOutcome(
        threshold=threshold,
        awaits_training=decision.tuned and decision != run.design.decision,
        positive_name=target_of(run).positive_name,
        caught=rows[is_flagged & is_positive],
        missed=rows[~is_flagged & is_positive],
        false_alarms=rows[is_flagged & ~is_positive],
        left_alone=rows[~is_flagged & ~is_positive],
        totals=totals,
        weight=run.problem.setup.weight,
        cost_of_misses=totals.missed * decision.miss_cost,
        cost_of_false_alarms=totals.false_alarms * decision.false_alarm_cost,
    )


def learned_threshold_in_words(run: Run) -> str:
    """Why the threshold is where it is. Empty unless the run learned one."""
    decision = run.design.decision
    if not decision.tuned or run.threshold is None:
        return ""
    name = target_of(run).positive_name
    if run.threshold > 1:
        return (
            f"It learned to flag nothing: on rows held out in training, no flags of “{name}” "
            "saved more in misses than they cost in false alarms."
        )
    learned = f"It learned {run.threshold:.2f}, since on rows held out in training that"
    if metric := threshold_metric(decision, run.problem):
        why = f"{learned} gave the best {METRICS[metric].title_in_sentence}."
    else:
        miss = decision.miss_cost
        alarm = decision.false_alarm_cost
        why = (
            f"{learned} cost least. With a miss at {show_number(miss)} and a false alarm at "
            f"{show_number(alarm)}, a flag pays from a true chance of {alarm / (miss + alarm):.2f}."
        )
    of_folds = [model.threshold for model in run.fold_models if isinstance(model, ThresholdNode)]
    if len(of_folds) < 2:
        return why
    return f"{why} The folds learned {min(of_folds):.2f} to {max(of_folds):.2f}."


def threshold_curves(run: Run, decision: Decision) -> ThresholdCurves:
    positive = run.problem.positive
    answer = run.result.answer
    chances = np.where(answer.predictions == ABSTAIN, NEVER_FLAGGED, answer.values[:, positive])
    swept = sweep(chances, run.y == positive, run.weights)
    cost = swept.misses * decision.miss_cost + swept.false_alarms * decision.false_alarm_cost
    is_reached = swept.threshold > NEVER_FLAGGED
    return ThresholdCurves(
        positive_name=target_of(run).positive_name,
        thresholds=swept.threshold[is_reached],
        recall=swept.recall[is_reached],
        precision=swept.precision[is_reached],
        relative_cost=cost[is_reached] / cost[is_reached].max(initial=1e-12),
    )
