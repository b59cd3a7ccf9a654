"""Nearest neighbours."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import Prepared
from workbench.runtime.answer import Answer, join_answers
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.learners import NeighboursNode

TIE_SPREAD = 1e-5  # in squared distance: far above rounding, far below a real difference
PAIRS_AT_ONCE = 50_000_000  # between looks at Stop


class Neighbours(Prepared):
    node_: NeighboursNode
    _takes_weights = False

    def __init__(
        self, *, n_neighbors: int = 15, weights: str = "uniform", categorical_features: Any = None
    ) -> None:
        self._store(locals())

    def _fit_prepared(self, sample: Sample) -> Node:
        # Equally distant rows are common among categories, and each search would settle them its own way. An extra
        # coordinate, 0 for every query, gives the stored rows a fixed random order of precedence.
        precedence = np.random.default_rng(0).permutation(len(sample)) / len(sample)
        rows = np.column_stack([sample.X, np.sqrt(TIE_SPREAD * precedence)])
        k = min(self.n_neighbors, len(sample))
        self.search_ = NearestNeighbors(n_neighbors=k).fit(rows)
        return NeighboursNode(
            rows=rows,
            targets=sample.y,
            k=k,
            n_classes=sample.n_classes,
            by_distance=self.weights == "distance",
        )

    def _answer(self, X: Any) -> Answer:
        def ask(start: int) -> Answer:
            queries = self.node_.as_queries(self.steps_.apply(X[start : start + step]))
            distances, nearest = self.search_.kneighbors(queries)
            return self.node_.poll(nearest, distances)

        step = max(16, PAIRS_AT_ONCE // len(self.node_.rows))
        return join_answers(map_parallel(ask, range(0, len(X), step)))


class NeighboursClassifier(Neighbours, Classifier):
    pass


class NeighboursRegressor(Neighbours, Regressor):
    pass
