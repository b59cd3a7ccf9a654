"""Ways to learn how much say each member has in a vote."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from workbench.engine.combining.ensemble import Evidence
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array
from workbench.runtime.rules import Vote, apply_rule

VoteWith = Callable[[Array], Vote]  # the vote as it would be with those weights

GREEDY_STEPS = 40
GREEDY_ROWS = 10_000  # rules other than the mean are recombined at every step


def _squared_loss(values: Array, sample: Sample) -> float:
    """The Brier score or the squared error: proper, smooth, and finite whatever a member says."""
    return float(np.average(((values - sample.targets()) ** 2).sum(axis=1), weights=sample.weights))


def _or_equal(weights: Array) -> Array:
    return weights / weights.sum() if weights.sum() > 0 else np.full(len(weights), 1 / len(weights))


def by_skill(evidence: Evidence, _vote_with: VoteWith) -> Array:
    """In proportion to how far each member's loss is below that of the constant answer."""
    constant = _squared_loss(evidence.sample.prior(), evidence.sample)
    return _or_equal(
        np.array(
            [max(0, constant - _squared_loss(a.values, evidence.sample)) for a in evidence.answers]
        )
    )


def by_accuracy(evidence: Evidence, vote_with: VoteWith) -> Array:
    sample = evidence.sample
    if not sample.n_classes:
        return by_skill(evidence, vote_with)
    return _or_equal(
        np.array(
            [np.average(a.labels == sample.y, weights=sample.weights) for a in evidence.answers]
        )
    )


def greedy_mean(
    answers: Sequence[Answer], sample: Sample, most_members: int | None = None
) -> Array:
    """Caruana's forward selection with replacement, for the mean. Its loss is a quadratic form in the counts."""
    targets, scale = sample.targets(), np.sqrt(sample.full_weights)[:, None]
    residuals = np.array([((answer.values - targets) * scale).ravel() for answer in answers])
    gram = residuals @ residuals.T
    counts = np.zeros(len(answers))
    best, best_loss = counts, np.inf
    for step in range(1, GREEDY_STEPS + 1):
        losses = (counts @ gram @ counts + 2 * gram @ counts + gram.diagonal()) / step**2
        if np.count_nonzero(counts) == most_members:
            losses[counts == 0] = np.inf
        counts[losses.argmin()] += 1
        if losses.min() < best_loss * (1 - 1e-9):
            best, best_loss = counts.copy(), losses.min()
    return _or_equal(best)


def by_greedy_selection(evidence: Evidence, vote_with: VoteWith) -> Array:
    if vote_with(np.ones(len(evidence.answers))).rule in ("soft", "mean"):
        return greedy_mean(evidence.answers, evidence.sample)
    rows = np.arange(0, len(evidence.sample), 1 + len(evidence.sample) // GREEDY_ROWS)
    sample, answers = evidence.sample.take(rows), [answer.take(rows) for answer in evidence.answers]
    counts = np.zeros(len(answers))
    best, best_loss = counts, np.inf
    for _ in range(GREEDY_STEPS // 2):
        trials = counts + np.eye(len(answers))
        losses = [
            _squared_loss(apply_rule(vote_with(trial), answers).values, sample) for trial in trials
        ]
        counts = trials[np.argmin(losses)]
        if min(losses) < best_loss * (1 - 1e-9):
            best, best_loss = counts, min(losses)
    return _or_equal(best)


LEARNED_WEIGHTS = {
    "training_accuracy": by_accuracy,
    "held_out": by_skill,
    "greedy": by_greedy_selection,
}
