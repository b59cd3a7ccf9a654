"""The rows that a block is fitted on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.core.protocols import Inputs
from workbench.engine.core.scope import current
from workbench.runtime.answer import Answer, Array


def take(X: Inputs, rows: Array | slice | None = None, columns: Array | None = None) -> Inputs:
    """Index an array or a DataFrame by position."""
    if rows is not None:
        X = X.iloc[rows] if hasattr(X, "iloc") else X[rows]
    if columns is not None:
        X = X.iloc[:, columns] if hasattr(X, "iloc") else X[:, columns]
    return X


@dataclass(frozen=True)
class Sample:
    X: Inputs  # None where nothing reads it
    y: Array  # positions in `classes`, or numbers
    classes: Array | None
    weights: Array | None = None

    def __len__(self) -> int:
        return len(self.y)

    @property
    def n_classes(self) -> int:
        return 0 if self.classes is None else len(self.classes)

    @property
    def labels(self) -> Array:
        """Members are given the user's own labels, so that their class weights can name them."""
        return self.y if self.classes is None else self.classes[self.y]

    @property
    def full_weights(self) -> Array:
        return np.ones(len(self)) if self.weights is None else self.weights

    def take(self, rows: Array) -> Sample:
        X = None if self.X is None else take(self.X, rows)
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=X, y=self.y[rows], weights=weights)

    def targets(self) -> Array:
        """What a perfect `Answer.values` would be."""
        return np.eye(self.n_classes)[self.y] if self.n_classes else self.y[:, None]

    def prior(self) -> Array:
        """The best constant answer: class shares, or the mean."""
        weights = self.full_weights
        if self.n_classes:
            totals = np.bincount(self.y, weights, minlength=self.n_classes)
        else:
            totals = np.array([weights @ self.y])
        return totals / weights.sum()


def scoring_weights(sample: Sample) -> Array | None:
    """How much each row counts in a figure about the current fit, as it does in the scores."""
    scope = current()
    # A sample without weights was drawn in proportion to them already.
    if sample.weights is None or scope.user_weights is None or scope.rows is None:
        return None
    return scope.user_weights[scope.rows]


def error_of(answer: Answer, y: Array, weights: Array | None = None) -> float:
    """What live curves show: the share of rows missed, or the RMSE."""
    if not len(y):
        return np.nan
    if answer.labels is None:
        return float(np.sqrt(np.average((answer.predictions - y) ** 2, weights=weights)))
    return float(np.average(answer.labels != y, weights=weights))
