"""A text column as one direction of a map. Texts have no order, but their scores do."""

from __future__ import annotations

import numpy as np

from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.encoders.text import TextEncoder
from workbench.runtime.pipeline import feature_spans

SAMPLED_ROWS = 20_000


class TextAxis:
    """Along the score that varies most, or along the length if no word tells anything."""

    def __init__(self, problem: Problem, encoder: TextEncoder) -> None:
        features = problem.data.X[:, feature_spans(problem.inputs)[encoder.name]]
        self._sample = features[:: 1 + len(features) // SAMPLED_ROWS]
        spreads = self._sample[:, : encoder.n_scores].std(axis=0)
        self._position = int(spreads.argmax()) if spreads.any() else encoder.n_scores
        self.feature = encoder.features[self._position]
        self.places = features[:, self._position]  # of the dataset's rows

    def features_at(self, places: Array) -> Array:
        """The column's other features move along as they do in the rows, by a straight line."""
        means = self._sample.mean(axis=0)
        centred = self._sample - means
        along = centred[:, self._position]
        slopes = along @ centred / (along @ along or 1)
        return means + np.outer(places - means[self._position], slopes)
