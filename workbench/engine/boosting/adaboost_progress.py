"""What an AdaBoost fit shows of itself: its curve, its weight history, and why it stopped."""

from __future__ import annotations

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.boosting.reweighting import RoundOutcome
from workbench.engine.boosting.weak_learners import leaf_votes
from workbench.engine.core.curve import Curve
from workbench.engine.core.members import answer_of, to_node
from workbench.engine.core.protocols import Member
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current, notify, report
from workbench.engine.trees.decision_tree import shares_bins
from workbench.engine.trees.walk import leaves
from workbench.runtime.answer import Array
from workbench.runtime.nodes.boost import boost_term
from workbench.runtime.rules import weighted_median

# A weighted median cannot be updated, only worked out anew. So after the first rounds, a curve of
# numbers moves only so many times.
EARLY_ROUNDS = 10
MEDIAN_CURVE_POINTS = 40


class AdaBoostProgress:
    """Idle unless the fit is watched."""

    def __init__(self, sample: Sample, variant: str, total: int, log_weights: Array) -> None:
        self._curve = Curve(sample, total)
        if not self._curve.active:
            return
        self._classes = sample.classes
        self._variant = variant
        self._alphas: list[float] = []
        self._numbers: list[Array] = []  # each learner's, on the curve's rows
        self._scores = np.zeros((len(self._curve.X), max(1, sample.n_classes)))
        self._history = None
        if current().keeps_history:
            self._history = History.starting_from(log_weights, sample=sample, variant=variant)
            report(self._history)

    def add(
        self, learner: Member, outcome: RoundOutcome, *, given: Array, log_weights: Array
    ) -> None:
        """The learner was `given` those weights, and its round left `log_weights`."""
        if not self._curve.active:
            return
        if self._history is not None:
            self._history.record(to_node(learner, self._classes), outcome, given, log_weights)

        self._alphas.append(outcome.alpha)
        number = len(self._alphas)
        if self._classes is not None:
            self._scores += self._votes(learner, outcome.alpha)
        else:
            self._numbers.append(answer_of(learner, self._curve.X, None).values)
            if self._is_median_due(number):
                self._scores = self._median()
        self._curve.show(number, self._scores, alpha=outcome.alpha, weighted_error=outcome.error)

    def _votes(self, learner: Member, alpha: float) -> Array:
        """On the curve's rows. Our own trees' are worked out once a leaf, not once a row."""
        X = self._curve.X
        if shares_bins(learner):
            by_leaf = alpha * leaf_votes(self._variant, learner.tree_)
            return by_leaf.take(leaves(learner.tree_, X), axis=0)
        return alpha * boost_term(self._variant, answer_of(learner, X, self._classes))

    def _is_median_due(self, number: int) -> bool:
        total = self._curve.total
        interval = max(1, total // MEDIAN_CURVE_POINTS)
        return number < EARLY_ROUNDS or number == total or number % interval == 0

    def _median(self) -> Array:
        numbers = np.array(self._numbers)
        alphas = np.reshape(self._alphas, (-1, 1, 1))
        return weighted_median(numbers, np.broadcast_to(alphas, numbers.shape))


def notify_perfect(number: int) -> None:
    """`number` counts rounds from 0, here and below."""
    notify(f"Boosting stopped at round {number + 1}: its learner got every training row right.")


def notify_worn_out(number: int) -> None:
    notify(f"Boosting stopped after round {number}: the next learner was no better than chance.")


def notify_too_weak() -> None:
    notify(
        "The first learner was no better than chance. Choose a stronger one, such as a deeper tree."
    )
