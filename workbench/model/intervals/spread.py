"""Learning how large an error is usual for a row, from held-out errors."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.boosting.gradient_boosting import GradientBoostingRegressor
from workbench.engine.core.members import to_node
from workbench.engine.trees.walk import sum_trees
from workbench.runtime.answer import Array
from workbench.runtime.intervals import ErrorSpread
from workbench.runtime.nodes.wrappers import ColumnsNode

GROWTHS = (0, 0.25, 0.5, 1, 2, 4, 8, 16)  # of the line, from a prediction of 0 to the mean one
LARGEST_SIZE = 6.0  # of an error, against the line: one wild row must not widen its neighbours
SMALLEST_SIZE = 0.02
FEWEST_ROWS_FOR_TREES = 150
MOST_COLUMNS = 80


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOutErrors:
    X: Array  # as the whole model reads it
    categorical: list[int]
    predictions: Array
    errors: Array  # the truth less the prediction
    weights: Array

    def take(self, rows: Array) -> HeldOutErrors:
        return replace(
            self,
            X=self.X[rows],
            predictions=self.predictions[rows],
            errors=self.errors[rows],
            weights=self.weights[rows],
        )

    def spreads(self, spread: ErrorSpread) -> Array:
        return spread.of(self.X, self.predictions, sum_trees)


def learn_line(held_out: HeldOutErrors) -> ErrorSpread:
    """The likeliest under Laplace errors. Unlike trees, it goes on beyond the dearest row seen."""
    sizes = np.abs(held_out.errors)
    usual = float(np.abs(held_out.predictions).mean()) or 1.0

    def fitted(growth: float) -> ErrorSpread:
        shape = ErrorSpread(base=1.0, growth=growth / usual)
        scale = float(np.average(sizes / held_out.spreads(shape), weights=held_out.weights)) or 1.0
        return ErrorSpread(base=scale, growth=scale * shape.growth)

    def loss(line: ErrorSpread) -> float:
        return float(np.average(np.log(held_out.spreads(line)), weights=held_out.weights))

    return min(map(fitted, GROWTHS), key=loss)


def _telling_columns(X: Array, sizes: Array) -> Array:
    """All, or those of a wide table that go most with the errors' sizes. The last is kept."""
    if X.shape[1] <= MOST_COLUMNS:
        return np.arange(X.shape[1])
    centres = np.nansum(X, axis=0) / np.maximum((~np.isnan(X)).sum(axis=0), 1)
    centred = np.nan_to_num(X - centres, copy=False)
    lengths = np.linalg.norm(centred, axis=0)
    strengths = np.abs((sizes - sizes.mean()) @ centred) / np.where(lengths > 0, lengths, 1)
    strengths[-1] = np.inf
    return np.sort(np.argsort(-strengths, kind="stable")[:MOST_COLUMNS])


def with_trees(line: ErrorSpread, held_out: HeldOutErrors) -> ErrorSpread:
    """The line, times a small booster for what it leaves, if there are rows enough for one."""
    if len(held_out.errors) < FEWEST_ROWS_FOR_TREES:
        return line
    X = np.column_stack([held_out.X, held_out.predictions])
    sizes = np.abs(held_out.errors) / held_out.spreads(line)
    sizes = np.minimum(sizes, LARGEST_SIZE) + SMALLEST_SIZE
    columns = _telling_columns(X, sizes)
    booster = GradientBoostingRegressor(
        loss="gamma",
        n_estimators=40,
        learning_rate=0.1,
        max_depth=5,
        min_samples_leaf=30,
        max_features=0.5,
        categorical_features=np.flatnonzero(np.isin(columns, held_out.categorical)).tolist(),
        random_state=0,
    )
    weights = held_out.weights / held_out.weights.mean()
    booster.fit(X[:, columns], sizes, sample_weight=weights)
    return replace(line, factors=(ColumnsNode(columns=columns, member=to_node(booster, None)),))
