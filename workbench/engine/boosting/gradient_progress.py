"""Following gradient boosting on other rows than it learns from: to stop it, and to draw it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.boosting.losses import Loss
from workbench.engine.core.curve import Curve, is_milestone
from workbench.engine.core.sample import Sample
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.walk import leaves
from workbench.runtime.answer import Answer, Array, apply_link

RESIDUAL_QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


def starting_scores(start: Array, n_rows: int) -> Array:
    """Outputs × rows."""
    return np.repeat(start[:, None], n_rows, axis=1)


def _add_round(raw: Array, X: Array, trees: Sequence[Tree]) -> None:
    for output, tree in enumerate(trees):
        raw[output] += tree.values[:, 0].take(leaves(tree, X))


class EarlyStopping:
    """Finds the round with the lowest loss on held-out rows."""

    def __init__(self, held_out: Sample, loss: Loss, start: Array, patience: int) -> None:
        self._held_out = held_out
        self._loss = loss
        self._raw = starting_scores(start, len(held_out))
        self._patience = patience
        self._lowest = np.inf
        self._n_rounds = 0
        self.best_rounds = 1

    def add(self, trees: Sequence[Tree]) -> None:
        self._n_rounds += 1
        _add_round(self._raw, self._held_out.X, trees)
        losses = self._loss.losses(self._raw, self._held_out.y)
        mean_loss = float(np.average(losses, weights=self._held_out.weights))
        if mean_loss < self._lowest:
            self._lowest = mean_loss
            self.best_rounds = self._n_rounds

    @property
    def is_due(self) -> bool:
        return self._n_rounds - self.best_rounds >= self._patience


class GradientCurve:
    """Idle unless the fit is watched."""

    def __init__(self, curve: Curve, link: str, start: Array) -> None:
        self._curve = curve
        self._link = link
        if curve.active:
            self._raw = starting_scores(start, len(curve.X))

    def add(self, number: int, trees: Sequence[Tree]) -> None:
        if not self._curve.active:
            return
        _add_round(self._raw, self._curve.X, trees)
        if self._curve.is_brief and not is_milestone(number) and number < self._curve.total:
            return
        answer = apply_link(self._link, self._raw.T)
        self._curve.show(number, answer.values, residuals=self._residual_quantiles(answer))

    def _residual_quantiles(self, answer: Answer) -> tuple[float, ...]:
        """On the training rows. For classes, a residual is 1 less the true class's probability."""
        n_rows = len(self._curve.rows)
        y = self._curve.y[:n_rows]
        if answer.labels is None:
            residuals = y - answer.values[:n_rows, 0]
        else:
            residuals = 1 - answer.values[np.arange(n_rows), y]
        positions = (RESIDUAL_QUANTILES * n_rows).astype(int)
        return tuple(np.sort(residuals)[positions].tolist())
