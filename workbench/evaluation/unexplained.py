"""What the ordinary columns leave unexplained, which shows a category's own effect."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.features.memo import digest_of
from workbench.features.per_split import PerSplitInput
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature

MOST_ROWS = 20_000
MOST_COEFFICIENTS = 400
ROWS_PER_COEFFICIENT = 10  # with fewer, the model would explain the categories' effects away


class OrdinaryFeatures:
    """Those of a matrix that are the same in every split."""

    def __init__(
        self, X: Array, features: Sequence[Feature], per_split_inputs: Sequence[PerSplitInput]
    ) -> None:
        is_ordinary = np.ones(len(features), dtype=bool)
        for per_split in per_split_inputs:
            is_ordinary[per_split.span] = False
        self._X = X
        self._positions = np.flatnonzero(is_ordinary)
        self._features = [features[position] for position in self._positions.tolist()]
        self.key = digest_of(self._features, X[:, self._positions])

    def residuals(self, rows: Array, *, y: Array, weights: Array) -> Array:
        X = self._X[np.ix_(rows, self._positions)]
        return unexplained(X, self._features, y=y, weights=weights)


def unexplained(X: Array, features: Sequence[Feature], *, y: Array, weights: Array) -> Array:
    """The residuals of a linear model on as many of the features as the rows can bear."""
    # Imported here, so that scikit-learn stays out of start-up.
    from workbench.engine.learners.linear import LinearRegressor

    room = min(MOST_COEFFICIENTS, len(y) // ROWS_PER_COEFFICIENT)
    widths = np.array([len(feature.levels or ()) + 1 for feature in features])
    narrowest_first = np.argsort(widths, kind="stable")
    used = narrowest_first[np.cumsum(widths[narrowest_first]) <= room]
    if not len(used):
        return y
    X = X[:, used]
    fitted = np.random.default_rng(0).permutation(len(y))[:MOST_ROWS]
    model = LinearRegressor(categorical_features=widths[used] > 1)
    model.fit(X[fitted], y[fitted], sample_weight=weights[fitted])
    return y - model.predict(X)
