"""A vote's weights, learned for any loss in place of the squared error."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.engine.combining.combiners.vote_weights import (
    SLOW_GREEDY_STEPS,
    as_shares,
    squared_loss,
)
from workbench.engine.combining.combiners.voting_rule import VotingRule
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.constant import answer_constant
from workbench.runtime.rules import apply_rule

MOST_ROWS = 20_000
SAME_LOSS_DIGITS = 10  # beyond these, two losses differ only by rounding

# Lower is better. Infinite where the answer is out of its range, or the rows cannot tell.
VoteLoss = Callable[[Answer, Sample], float]


def thinned(evidence: Evidence) -> Evidence:
    n_rows = len(evidence.sample)
    return evidence.take(np.arange(0, n_rows, 1 + n_rows // MOST_ROWS))


def greedy_weights(
    mix: Callable[[Array], Answer],
    sample: Sample,
    loss: VoteLoss,
    *,
    candidates: Sequence[int],
    n_members: int,
    steps: int = SLOW_GREEDY_STEPS,
) -> Array:
    """Forward selection with replacement. `mix` answers `sample` with the given weights."""

    def rank(counts: Array) -> tuple[float, float]:
        """A loss that counts labels is often tied, and then the squared error decides."""
        answer = mix(counts)
        losses = (loss(answer, sample), squared_loss(answer.values, sample))
        first, second = (float(f"{value:.{SAME_LOSS_DIGITS}g}") for value in losses)
        return first, second

    counts = np.zeros(n_members)
    ranks_by_step = []
    counts_by_step = []
    for _ in range(steps):
        current().stop.check()
        options = counts + np.eye(n_members)[list(candidates)]
        ranks = [rank(option) for option in options]
        counts = options[ranks.index(min(ranks))]
        ranks_by_step.append(min(ranks))
        counts_by_step.append(counts)
    best_counts = counts_by_step[ranks_by_step.index(min(ranks_by_step))]
    return as_shares(best_counts)


def in_range(losses: Array) -> Array:
    """Which members may have a say: one without a finite loss could spoil the whole vote's."""
    is_finite = np.isfinite(losses)
    return is_finite if is_finite.any() else ~is_finite


@dataclass(frozen=True)
class WeightsForLoss:
    """Stands in for the weights "held_out" or "greedy"."""

    loss: VoteLoss
    is_greedy: bool

    needs = Needs.HELD_OUT_ANSWERS

    def learn(self, evidence: Evidence, rule: VotingRule) -> Array:
        losses = np.array([self.loss(answer, evidence.sample) for answer in evidence.answers])
        if not self.is_greedy:
            return self._by_skill(losses, evidence.sample)
        few = thinned(evidence)
        return greedy_weights(
            lambda weights: apply_rule(rule.to_node(weights), few.answers),
            few.sample,
            self.loss,
            candidates=np.flatnonzero(in_range(losses)).tolist(),
            n_members=len(losses),
        )

    def _by_skill(self, losses: Array, sample: Sample) -> Array:
        constant = answer_constant(sample.prior(), bool(sample.n_classes), len(sample))
        constant_loss = self.loss(constant, sample)
        if np.isfinite(constant_loss) and losses.min() < constant_loss:
            return as_shares(np.maximum(0, constant_loss - losses))
        return as_shares(in_range(losses).astype(float))
