"""What the ordinary columns leave unexplained, which shows a category's own effect."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature

MOST_ROWS = 20_000
MOST_COEFFICIENTS = 400
ROWS_PER_COEFFICIENT = 10  # with fewer, the model would explain the categories' effects away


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
