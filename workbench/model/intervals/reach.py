"""How many spreads a range must reach each way, to hold a given share of the held-out rows.

Rows are taken in bands of the prediction, so that cheap and dear rows each get their share, and a
model that is always too low at one end gets a range that leans upwards there.
"""

from __future__ import annotations

import numpy as np

from workbench.evaluation.diagnostics import even_groups
from workbench.runtime.answer import TIE, Array
from workbench.runtime.intervals import Reach

LEVELS = np.concatenate([np.arange(100) / 100, [0.995, 0.998, 0.999, 0.9995, 0.9999]])
ROWS_PER_BAND = 250
MOST_BANDS = 10


def _effective_rows(weights: Array) -> float:
    """Kish's number of equal rows that would tell as much."""
    return float(weights.sum() ** 2 / (weights @ weights))


def _quantiles(scores: Array, weights: Array, shares: Array) -> Array:
    """Conformal ones: of n equal rows, a new row falls below the i-th with chance i / (n + 1)."""
    order = np.argsort(scores)
    ordered = weights[order]
    middles = (ordered.cumsum() - ordered / 2) / ordered.sum()
    n_rows = _effective_rows(weights)
    return np.interp(shares, (n_rows * middles + 0.5) / (n_rows + 1), scores[order])


def _chance_of(is_so: Array, weights: Array) -> float:
    """For a new row, at most: it is counted as one more that is so."""
    n_rows = _effective_rows(weights)
    return float(n_rows * np.average(is_so, weights=weights) + 1) / (n_rows + 1)


def _below_and_above(scores: Array, weights: Array, is_at_floor: Array) -> Array:
    """2 × levels. Each end leaves out half of the misses, unless it cannot use so many.

    An end cannot if it would pass the prediction. Nor can the lower, if it would cut through rows
    that are all exactly 0: it then goes down to them.
    """
    misses = 1 - LEVELS
    most_under = _chance_of(scores < 0, weights)
    most_over = _chance_of(scores > 0, weights)
    under = np.minimum(misses - np.minimum(misses / 2, most_over), most_under)
    under[under < np.average(is_at_floor, weights=weights)] = 0
    over = misses - under
    below = np.where(under < most_under - TIE, -_quantiles(scores, weights, under), 0)
    above = np.where(over < most_over - TIE, _quantiles(scores, weights, 1 - over), 0)
    return np.maximum([below, above], 0)


def learn_reach(
    *, predictions: Array, scores: Array, weights: Array, y: Array, has_no_negatives: bool
) -> Reach:
    """`scores` are errors over spreads that were learned without them."""
    is_at_floor = has_no_negatives & (y == 0)
    n_rows = _effective_rows(weights)
    n_bands = int(np.clip(n_rows // ROWS_PER_BAND, 1, MOST_BANDS))
    bands = even_groups(predictions, weights, n_bands)
    pooled = _below_and_above(scores, weights, is_at_floor)
    centres = []
    tables = []
    for band in range(bands.max() + 1):
        rows = np.flatnonzero(bands == band)
        own = _below_and_above(scores[rows], weights[rows], is_at_floor[rows])
        is_beyond_its_rows = 1 / (_effective_rows(weights[rows]) + 1) > (1 - LEVELS) / 2
        tables.append(np.where(is_beyond_its_rows, np.maximum(own, pooled), own))
        centres.append(np.median(predictions[rows]))
    nested = np.maximum.accumulate(tables, axis=2)  # a higher level never gives a narrower range
    return Reach(
        levels=LEVELS,
        centres=np.array(centres),
        below=np.ascontiguousarray(nested[:, 0]),
        above=np.ascontiguousarray(nested[:, 1]),
        n_rows=round(n_rows),
        has_no_negatives=has_no_negatives,
    )
