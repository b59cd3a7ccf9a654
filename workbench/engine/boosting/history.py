"""Every row's weight in every AdaBoost round, without storing rounds × rows numbers.

One bit per row and round, the αs and a checkpoint every 50 rounds replay the discrete variant. The others replay from
their learners. The training thread only appends, and `alphas` last, so the window may read it meanwhile.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from workbench.engine.boosting.reweighting import RoundOutcome, normalised, penalty_of
from workbench.engine.core.scope import current
from workbench.engine.trees.layout import is_one_tree, join_trees, tree_of
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.boost import boost_term

CHECKPOINT = 50


@dataclass(eq=False)
class History:
    variant: str
    X: Array  # what the learners saw; shared with the training data, not a copy
    y: Array  # positions in `classes`, or numbers
    classes: Array | None
    rows: Array  # each row's number in the outermost data; inside a bag a row may repeat
    features: tuple[Feature, ...]
    weight_sum: Array  # of the weights that the rounds were given
    log_weights: list[Array]  # after 0, 50, 100, … rounds
    miss_counts: list[Array]
    missed_bits: list[Array] = field(default_factory=list)
    learners: list[Node] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    alphas: list[float] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.alphas)

    def record(
        self, learner: Node, outcome: RoundOutcome, given: Array, log_weights: Array
    ) -> None:
        self.weight_sum += given
        self.missed_bits.append(np.packbits(outcome.missed))
        self.learners.append(learner)
        self.errors.append(outcome.error)
        if len(self.errors) % CHECKPOINT == 0:
            counts = self.miss_counts[-1].copy()
            for index in range(len(self.errors) - CHECKPOINT, len(self.errors)):
                counts += self.missed(index)
            self.miss_counts.append(counts)
            self.log_weights.append(log_weights.copy())
        self.alphas.append(outcome.alpha)

    def missed(self, index: int) -> Array:
        """The rows that the round at `index` (from 0) got wrong; for numbers, those with more than the mean loss."""
        return np.unpackbits(self.missed_bits[index], count=len(self.y)).view(bool)

    def _ask(self, node: Node) -> Answer:
        from workbench.engine.trees.walk import (
            answer_compiled,  # numba stays out of the window's start-up
        )

        return answer_compiled(node, self.X)

    def step(self, index: int) -> Array:
        """What the round at `index` added to each row's log weight."""
        if self.variant == "discrete":
            return self.alphas[index] * self.missed(index)
        return self.alphas[index] * penalty_of(
            self.variant, self._ask(self.learners[index]), self.y
        )

    def _steps(self, indices: range) -> Iterator[Array]:
        """Arrays that add up to those rounds' steps. Real AdaBoost's trees take one pass over the rows for them all."""
        learners = [self.learners[index] for index in indices]
        single_trees = [learner for learner in learners if is_one_tree(learner)]
        if self.variant != "real" or not learners or len(single_trees) < len(learners):
            yield from map(self.step, indices)
            return
        terms = (
            self.alphas[i] * boost_term("real", Answer(node.values))
            for i, node in zip(indices, single_trees, strict=True)
        )
        trees = join_trees(
            [tree_of(node, values) for node, values in zip(single_trees, terms, strict=True)],
            "number",
        )
        yield -self._ask(trees).values[np.arange(len(self.y)), self.y]

    def _route(self, rounds: int) -> tuple[int, range, bool]:
        """The nearest checkpoint, the rounds between it and `rounds`, and whether they lie ahead of it."""
        nearest = min(round(rounds / CHECKPOINT), len(self) // CHECKPOINT)
        start = nearest * CHECKPOINT
        return nearest, range(min(start, rounds), max(start, rounds)), rounds >= start

    def weights(self, rounds: int) -> Array:
        """The weights after that many rounds, which the next round is given. They sum to 1."""
        nearest, between, ahead = self._route(rounds)
        log_weights = self.log_weights[nearest].copy()
        for step in self._steps(between):
            (np.add if ahead else np.subtract)(log_weights, step, out=log_weights)
        return normalised(log_weights)

    def times_missed(self, rounds: int) -> Array:
        nearest, between, ahead = self._route(rounds)
        counts = self.miss_counts[nearest].copy()
        for index in between:
            (np.add if ahead else np.subtract)(counts, self.missed(index), out=counts)
        return counts

    def replay(self, rounds: int) -> Iterator[Array]:
        """The weights after 0, 1, … `rounds` rounds."""
        log_weights = self.log_weights[0].copy()
        yield normalised(log_weights)
        for index in range(rounds):
            current().stop.check()
            log_weights += self.step(index)
            yield normalised(log_weights)

    def mean_weights(self) -> Array:
        return self.weight_sum / self.weight_sum.sum()
