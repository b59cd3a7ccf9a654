"""Ways to learn how much say each member has in a vote. The weights of each sum to 1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.engine.combining.combiners.voting_rule import VotingRule
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array
from workbench.runtime.rules import apply_rule

GREEDY_STEPS = 40
BEST_TO_COMPARE = 8
NEAR_THE_BEST = 1.2  # times its loss
# Rules other than the mean are applied anew at every step, so they get fewer steps and rows.
SLOW_GREEDY_STEPS = 20
SLOW_GREEDY_ROWS = 10_000
REAL_GAIN = 1 - 1e-9  # a loss must fall below this share of the best, or it is only rounding


def squared_loss(values: Array, sample: Sample) -> float:
    """The Brier score or the squared error: proper, smooth, and finite whatever a member says."""
    by_row = ((values - sample.targets()) ** 2).sum(axis=1)
    return float(np.average(by_row, weights=sample.weights))


def as_shares(weights: Array) -> Array:
    """Equal shares if no member has earned any."""
    total = weights.sum()
    if total > 0:
        return weights / total
    return np.full(len(weights), 1 / len(weights))


def by_skill(evidence: Evidence, rule: VotingRule) -> Array:
    """In proportion to how far each member's loss is below that of the constant answer."""
    sample = evidence.sample
    constant_loss = squared_loss(sample.prior(), sample)
    losses = [squared_loss(answer.values, sample) for answer in evidence.answers]
    skills = [max(0, constant_loss - loss) for loss in losses]
    return as_shares(np.array(skills))


def by_accuracy(evidence: Evidence, rule: VotingRule) -> Array:
    sample = evidence.sample
    if not sample.n_classes:
        return by_skill(evidence, rule)
    accuracies = [
        np.average(answer.labels == sample.y, weights=sample.weights) for answer in evidence.answers
    ]
    return as_shares(np.array(accuracies))


def greedy_mean(
    answers: Sequence[Answer], sample: Sample, most_members: int | None = None, spreading: float = 0
) -> Array:
    """Caruana's forward selection with replacement, for the mean.

    The loss is a quadratic form in how often each member was chosen, so the rows are read once.
    `spreading` penalises the squared weights, in units of how far the best members disagree.
    """
    targets = sample.targets()
    row_scale = np.sqrt(sample.full_weights)[:, None]
    residuals = np.array([((answer.values - targets) * row_scale).ravel() for answer in answers])
    gram = residuals @ residuals.T
    gram += spreading * _disagreement(gram) * np.eye(len(answers))

    counts = np.zeros(len(answers))
    best_counts = counts
    best_loss = np.inf
    for step in range(1, GREEDY_STEPS + 1):
        loss_if_added = (counts @ gram @ counts + 2 * gram @ counts + gram.diagonal()) / step**2
        if np.count_nonzero(counts) == most_members:
            loss_if_added[counts == 0] = np.inf
        counts[loss_if_added.argmin()] += 1
        if loss_if_added.min() < best_loss * REAL_GAIN:
            best_counts = counts.copy()
            best_loss = loss_if_added.min()
    return as_shares(best_counts)


def _disagreement(gram: Array) -> float:
    """The mean squared distance of the best members from their mean."""
    losses = gram.diagonal()
    best = np.argsort(losses)[:BEST_TO_COMPARE]
    best = best[losses[best] <= NEAR_THE_BEST * losses.min()]
    among_best = gram[np.ix_(best, best)]
    return float(among_best.diagonal().mean() - among_best.mean()) if len(best) else 0.0


def by_greedy_selection(evidence: Evidence, rule: VotingRule) -> Array:
    if rule.is_mean:
        return greedy_mean(evidence.answers, evidence.sample)
    n_rows = len(evidence.sample)
    n_members = len(evidence.answers)
    thinned = evidence.take(np.arange(0, n_rows, 1 + n_rows // SLOW_GREEDY_ROWS))

    def loss_with(weights: Array) -> float:
        answer = apply_rule(rule.to_node(weights), thinned.answers)
        return squared_loss(answer.values, thinned.sample)

    counts = np.zeros(n_members)
    best_counts = counts
    best_loss = np.inf
    for _ in range(SLOW_GREEDY_STEPS):
        candidates = counts + np.eye(n_members)
        losses = [loss_with(candidate) for candidate in candidates]
        counts = candidates[np.argmin(losses)]
        if min(losses) < best_loss * REAL_GAIN:
            best_counts = counts
            best_loss = min(losses)
    return as_shares(best_counts)


class Weighting(NamedTuple):
    needs: Needs
    learn: Callable[[Evidence, VotingRule], Array]


LEARNED_WEIGHTS = {
    "training_accuracy": Weighting(Needs.TRAINING_ANSWERS, by_accuracy),
    "held_out": Weighting(Needs.HELD_OUT_ANSWERS, by_skill),
    "greedy": Weighting(Needs.HELD_OUT_ANSWERS, by_greedy_selection),
}
