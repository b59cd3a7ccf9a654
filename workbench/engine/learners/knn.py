"""Nearest neighbours."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import Prepared
from workbench.runtime.answer import Answer, Array, join_answers
from workbench.runtime.nodes.learners import NeighboursNode

TIE_SPREAD = 1e-5  # in squared distance: far above rounding, far below a real difference
PAIRS_AT_ONCE = 50_000_000  # between looks at Stop
FEWEST_QUERIES_AT_ONCE = 16
LEAST_WEIGHT = 1e-12  # so that no poll weighs nothing


def _with_precedence(X: Array) -> Array:
    """Equally distant rows are common among categories, and each search settles them its own way.

    An extra coordinate, which is 0 for every query, puts the rows in a fixed random order.
    """
    precedence = np.random.default_rng(0).permutation(len(X)) / len(X)
    return np.column_stack([X, np.sqrt(TIE_SPREAD * precedence)])


class Neighbours(Prepared):
    """With `weighs_rows`, row weights set each neighbour's say. Else it is given a resample."""

    node_: NeighboursNode

    def __init__(
        self,
        *,
        n_neighbors: int = 15,
        weights: str = "uniform",
        weighs_rows: bool = False,
        categorical_features: Any = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.weighs_rows = weighs_rows
        self.categorical_features = categorical_features

    @property
    def _takes_weights(self) -> bool:
        return self.weighs_rows

    def _fit_prepared(self, sample: Sample) -> NeighboursNode:
        rows = _with_precedence(sample.X)
        k = min(self.n_neighbors, len(sample))
        self.search_ = NearestNeighbors(n_neighbors=k).fit(rows)
        weights = None if sample.weights is None else np.maximum(sample.weights, LEAST_WEIGHT)
        return NeighboursNode(
            rows=rows,
            targets=sample.y,
            k=k,
            n_classes=sample.n_classes,
            by_distance=self.weights == "distance",
            row_weights=weights,
        )

    def _answer(self, X: Array) -> Answer:
        """As the node answers, but with scikit-learn's search."""
        step = max(FEWEST_QUERIES_AT_ONCE, PAIRS_AT_ONCE // len(self.node_.rows))

        def answer_from(start: int) -> Answer:
            prepared = self.steps_.apply(X[start : start + step])
            distances, nearest = self.search_.kneighbors(self.node_.as_queries(prepared))
            return self.node_.poll(nearest, distances)

        return join_answers(map_parallel(answer_from, range(0, len(X), step)))


class NeighboursClassifier(Neighbours, Classifier):
    """The share of each class among the nearest training rows."""


class NeighboursRegressor(Neighbours, Regressor):
    """The mean target of the nearest training rows."""
