"""Every row's weight in every AdaBoost round, without storing rounds × rows numbers.

One bit per row and round, the αs and a checkpoint every 50 rounds replay the discrete variant. The
others replay from their learners. The training thread only appends, and to `alphas` last, so the
window may read a history meanwhile.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.engine.boosting.reweighting import RoundOutcome, normalised, penalty_of
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.trees.layout import is_one_tree, join_trees, tree_of
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.boost import boost_term

CHECKPOINT = 50


class _Route(NamedTuple):
    """The way from the nearest checkpoint to some round."""

    checkpoint: int
    indices: range  # of the rounds between the two
    apply: np.ufunc  # adds those rounds on the way forward, and takes them off on the way back


@dataclass(eq=False)
class History:
    variant: str
    X: Array  # what the learners saw; shared with the training data, not a copy
    y: Array  # positions in `classes`, or numbers
    classes: Array | None
    rows: Array  # each row's number in the outermost data; inside a bag a row may repeat
    features: tuple[Feature, ...]
    weight_sum: Array  # of the weights that the rounds were given
    # Per checkpoint: after 0, 50, 100, … rounds.
    log_weights: list[Array]
    miss_counts: list[Array]
    # Per round.
    missed_bits: list[Array] = field(default_factory=list)
    learners: list[Node] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    alphas: list[float] = field(default_factory=list)

    @classmethod
    def starting_from(cls, log_weights: Array, *, sample: Sample, variant: str) -> History:
        """A history of no rounds, whose rows and features are named as in the current scope."""
        scope = current()
        n_rows = len(sample)
        return cls(
            variant=variant,
            X=sample.X,
            y=sample.y,
            classes=sample.classes,
            rows=np.arange(n_rows, dtype=np.int32) if scope.rows is None else scope.rows,
            features=scope.features,
            weight_sum=np.zeros(n_rows),
            log_weights=[log_weights.copy()],
            miss_counts=[np.zeros(n_rows, dtype=np.uint16)],
        )

    def __len__(self) -> int:
        return len(self.alphas)

    def record(
        self, learner: Node, outcome: RoundOutcome, given: Array, log_weights: Array
    ) -> None:
        """Add a round, whose learner was `given` those weights, and which left `log_weights`."""
        self.weight_sum += given
        self.missed_bits.append(np.packbits(outcome.missed))
        self.learners.append(learner)
        self.errors.append(outcome.error)
        n_rounds = len(self.errors)
        if n_rounds % CHECKPOINT == 0:
            counts = self.miss_counts[-1].copy()
            for index in range(n_rounds - CHECKPOINT, n_rounds):
                counts += self.missed(index)
            self.miss_counts.append(counts)
            self.log_weights.append(log_weights.copy())
        self.alphas.append(outcome.alpha)

    def missed(self, index: int) -> Array:
        """Which rows the round at `index` (from 0) got wrong.

        For numbers, those are the rows with more than the mean loss.
        """
        return np.unpackbits(self.missed_bits[index], count=len(self.y)).view(bool)

    def step(self, index: int) -> Array:
        """What the round at `index` added to each row's log weight."""
        if self.variant == "discrete":
            penalty = self.missed(index)
        else:
            penalty = penalty_of(self.variant, self._answer(self.learners[index]), self.y)
        return self.alphas[index] * penalty

    def weights(self, rounds: int) -> Array:
        """The weights after that many rounds, which the next round is given. They sum to 1."""
        route = self._route_to(rounds)
        log_weights = self.log_weights[route.checkpoint].copy()
        for step in self._steps(route.indices):
            route.apply(log_weights, step, out=log_weights)
        return normalised(log_weights)

    def times_missed(self, rounds: int) -> Array:
        route = self._route_to(rounds)
        counts = self.miss_counts[route.checkpoint].copy()
        for index in route.indices:
            route.apply(counts, self.missed(index), out=counts)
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

    def _route_to(self, rounds: int) -> _Route:
        checkpoint = min(round(rounds / CHECKPOINT), len(self) // CHECKPOINT)
        start = checkpoint * CHECKPOINT
        if rounds >= start:
            return _Route(checkpoint, indices=range(start, rounds), apply=np.add)
        return _Route(checkpoint, indices=range(rounds, start), apply=np.subtract)

    def _steps(self, indices: range) -> Iterator[Array]:
        """Arrays that add up to those rounds' steps."""
        joined = self._joined_real_trees(indices)
        if joined is None:
            yield from map(self.step, indices)
        else:
            scores = self._answer(joined).values
            yield -scores[np.arange(len(self.y)), self.y]

    def _joined_real_trees(self, indices: range) -> Node | None:
        """Real AdaBoost's trees as one node, which takes one pass over the rows for them all."""
        if self.variant != "real" or not indices:
            return None
        trees = []
        for index in indices:
            learner = self.learners[index]
            if not is_one_tree(learner):
                return None
            votes = boost_term("real", Answer(learner.values))
            trees.append(tree_of(learner, self.alphas[index] * votes))
        return join_trees(trees, "number")

    def _answer(self, node: Node) -> Answer:
        # Imported here so that numba stays out of the window's start-up.
        from workbench.engine.trees.walk import answer_compiled

        return answer_compiled(node, self.X)
