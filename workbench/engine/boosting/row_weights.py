"""The rows' weights in one AdaBoost fit, from round to round."""

from __future__ import annotations

import math

import numpy as np

from workbench.engine.boosting.reweighting import RoundOutcome, normalised, starting_log_weights
from workbench.engine.core.sample import Sample
from workbench.engine.trees.kernels.row_weights import Scaling, add_where, scale_weights, sum_where
from workbench.runtime.answer import Array

# Rounding grows with e to the sum of the αs since the weights last came from their logarithms.
MOST_DRIFT = 5.0


class RowWeights:
    """Discrete rounds only scale the weights, which spares an exponential a row."""

    def __init__(self, sample: Sample) -> None:
        self.logs = starting_log_weights(sample)
        self.shares = normalised(self.logs)
        self.previous_shares = np.empty(len(sample))
        self.scaling: Scaling | None = None  # from `previous_shares` to `shares`, if there is one
        self._drift = 0.0

    def share_of(self, is_chosen: Array) -> float:
        return sum_where(self.shares, is_chosen)

    def update(self, outcome: RoundOutcome) -> None:
        """Multiply each weight by exp(α × the row's penalty), and make them sum to 1."""
        is_discrete = outcome.penalty.dtype == bool
        if is_discrete:
            add_where(self.logs, outcome.missed, outcome.alpha)
        else:
            self.logs += outcome.alpha * outcome.penalty

        self._drift += outcome.alpha
        if is_discrete and self._drift <= MOST_DRIFT:
            self.scaling = _scaling_after(outcome)
            shares = self.previous_shares  # whose memory is free by now
            scale_weights(self.shares, self.scaling, shares)
        else:
            self._drift = 0.0
            self.scaling = None
            shares = normalised(self.logs)
        self.previous_shares = self.shares
        self.shares = shares


def _scaling_after(outcome: RoundOutcome) -> Scaling:
    growth = math.exp(outcome.alpha)
    total = outcome.error * growth + (1 - outcome.error)
    return Scaling(missed=outcome.missed, of_missed=growth / total, of_others=1 / total)
