"""One round of gradient boosting after another."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from workbench.engine.boosting.gradient_progress import starting_scores
from workbench.engine.boosting.losses import Loss, RobustLoss
from workbench.engine.core.divergence import largest_step, require_within
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.newton_grower import NewtonGrower
from workbench.engine.trees.ordering import values_in_order
from workbench.runtime.answer import Array

SEED_STEP = 7919  # from one tree to the next
OUTPUTS_PER_THREAD = 2


class Descent:
    """The raw scores of the training rows, and the rounds that improve them."""

    def __init__(
        self, sample: Sample, loss: Loss, grower: NewtonGrower, *, learning_rate: float, seed: int
    ) -> None:
        self._sample = sample
        self._loss = loss
        self._grower = grower
        self._idle_growers: list[NewtonGrower] = []
        self._learning_rate = learning_rate
        self._seed = seed
        self._stop = current().stop
        self._sane_step = largest_step(sample.y) if loss.link == "number" else np.inf
        self.start = loss.start(sample)
        self._raw = starting_scores(self.start, len(sample))

    def next_round(self) -> list[Tree]:
        """Grow one tree for each output, and add it to the scores."""
        gradients, hessians = self._loss.derivatives(self._raw, self._sample)
        if self._sample.weights is not None:
            gradients *= self._sample.weights
            hessians *= self._sample.weights
        first_seed = self._seed
        self._seed += SEED_STEP * len(self._raw)

        def add_tree(grower: NewtonGrower, output: int) -> Tree:
            self._stop.check()
            raw = self._raw[output]
            tree = grower.grow(gradients[output], hessians[output], first_seed + SEED_STEP * output)
            tree.values[:, 0] = self._steps(tree, raw)
            require_within(tree.values, self._sane_step)
            grower.add_to(raw, tree)
            return tree

        return self._for_each_output(add_tree)

    def _for_each_output(self, add_tree: Callable[[NewtonGrower, int], Tree]) -> list[Tree]:
        """With many classes each thread grows whole trees, and never waits for another."""
        outputs = range(len(self._raw))
        n_threads = self._grower.most_threads
        if n_threads == 1 or len(outputs) < OUTPUTS_PER_THREAD * n_threads:
            return [add_tree(self._grower, output) for output in outputs]

        def add_alone(output: int) -> Tree:
            try:
                grower = self._idle_growers.pop()
            except IndexError:
                grower = self._grower.lone_copy()
            tree = add_tree(grower, output)
            self._idle_growers.append(grower)
            return tree

        return map_parallel(add_alone, outputs)

    def _steps(self, tree: Tree, raw: Array) -> Array:
        """For each leaf of the tree that was just grown."""
        loss = self._loss
        if isinstance(loss, RobustLoss):
            return self._learning_rate * self._refitted(loss, tree, raw)
        return loss.steps(tree.values[:, 0], self._learning_rate)

    def _refitted(self, loss: RobustLoss, tree: Tree, raw: Array) -> Array:
        """The grower kept only its own Newton steps in order, so these must be put in order too."""
        leaf_of_row = self._grower.leaves()
        weights = self._sample.full_weights
        values = loss.leaf_values(self._sample.y - raw, weights, leaf_of_row)
        if self._grower.directions is None:
            return values
        leaf_weights = np.bincount(leaf_of_row, weights)
        return values_in_order(tree, values, leaf_weights, self._grower.directions)
