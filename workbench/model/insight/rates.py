"""Showing rates. One event in a short exposure is a huge rate, which must not set the scale."""

from __future__ import annotations

import numpy as np

from workbench.evaluation.dataset import Dataset
from workbench.runtime.answer import Array

SHOWN_SHARE = 0.98  # of the rows
FLAT_RATES_SHOWN = 10  # where most rows have no event, predictions lie far below any row's rate
BAND_RATIO = 1.5


def highest_shown(data: Dataset) -> float:
    """The top of an axis of `fit_y`."""
    highest = float(data.fit_y.max())
    if data.exposure is None:
        return highest
    if np.median(data.fit_y) == 0:
        return min(highest, FLAT_RATES_SHOWN * data.flat_rate)
    return min(highest, 2 * float(np.quantile(data.fit_y, SHOWN_SHARE)))


def rate_edges(data: Dataset, n_bands: int) -> Array:
    """Bands around the flat rate, for when the rows' own quantiles would all be 0."""
    return data.flat_rate * BAND_RATIO ** (np.arange(1, n_bands) - n_bands / 2)
