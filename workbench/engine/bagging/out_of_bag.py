"""Scoring each training row by the members whose bags left it out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import r2_score

from workbench.engine.bagging.bags import Bag
from workbench.engine.core.sample import Sample, scoring_weights
from workbench.engine.core.scope import current, notify
from workbench.runtime.answer import ABSTAIN, Array

FEWEST_TO_SCORE = 2


class LeftOut:
    """Which rows each bag left out, as bits."""

    def __init__(self, bags: Sequence[Bag], n_rows: int) -> None:
        self._bits = np.array([bag.left_out for bag in bags])
        self._n_rows = n_rows

    def by_bag(self, part: slice) -> Array:
        """Bags × those rows."""
        start, stop, _ = part.indices(self._n_rows)
        byte, bit = np.divmod(np.arange(start, stop), 8)
        shift = (7 - bit).astype(np.uint8)  # the first row is in the highest bit
        return (self._bits[:, byte] >> shift) & 1 == 1

    def by_any_bag(self) -> Array:
        return np.unpackbits(np.bitwise_or.reduce(self._bits), count=self._n_rows) == 1


class OutOfBagScore(NamedTuple):
    score: float  # accuracy or R²; NaN if too few rows are covered
    coverage: float


def score_out_of_bag(sample: Sample, predictions: Array, left_out: LeftOut) -> OutOfBagScore:
    is_covered = left_out.by_any_bag()
    if sample.n_classes:
        is_covered &= predictions != ABSTAIN
    coverage = float(is_covered.mean())
    if is_covered.sum() < FEWEST_TO_SCORE:
        notify(
            "Too few rows were left out of a bag for an out-of-bag score. "
            "Draw fewer rows, or with replacement."
        )
        return OutOfBagScore(score=np.nan, coverage=coverage)

    actual = sample.y[is_covered]
    predicted = predictions[is_covered]
    weights = scoring_weights(sample)
    if weights is not None:
        weights = weights[is_covered]
    if sample.n_classes:
        metric = "accuracy"
        score = float(np.average(actual == predicted, weights=weights))
    else:
        metric = "R²"
        score = float(r2_score(actual, predicted, sample_weight=weights))
    if current().watched:
        notify(f"The out-of-bag {metric} is {score:.3f}, on the {coverage:.0%} of rows it covers.")
    return OutOfBagScore(score=score, coverage=coverage)
