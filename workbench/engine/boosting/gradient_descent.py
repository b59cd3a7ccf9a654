"""One round of gradient boosting after another."""

from __future__ import annotations

import numpy as np

from workbench.engine.boosting.gradient_progress import starting_scores
from workbench.engine.boosting.losses import Loss, RobustLoss
from workbench.engine.core.divergence import largest_step, require_within
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.newton_grower import NewtonGrower
from workbench.engine.trees.ordering import values_in_order
from workbench.runtime.answer import Array

SEED_STEP = 7919  # from one tree to the next


class Descent:
    """The raw scores of the training rows, and the rounds that improve them."""

    def __init__(
        self, sample: Sample, loss: Loss, grower: NewtonGrower, *, learning_rate: float, seed: int
    ) -> None:
        self._sample = sample
        self._loss = loss
        self._grower = grower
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
        trees = []
        for output, raw in enumerate(self._raw):
            self._stop.check()
            tree = self._grower.grow(gradients[output], hessians[output], self._seed)
            self._seed += SEED_STEP
            tree.values[:, 0] = self._steps(tree, raw)
            require_within(tree.values, self._sane_step)
            self._grower.add_to(raw, tree)
            trees.append(tree)
        return trees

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
