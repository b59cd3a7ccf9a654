"""Whether a share of rows differs between training and a new file. Every check comes down to it."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.figures import show_number

LEAST_ANGLE = 0.2  # Cohen's h: from 45% to 55%, or from 5% to 10%
LEAST_STEP = 0.05  # so that 0% to 1% is too little, whatever its angle


class Shares(NamedTuple):
    """For each of some conditions, the share of rows that meet it."""

    before: Array
    after: Array
    rows_before: float
    rows_after: float

    @classmethod
    def of_counts(cls, before: Array, after: Array, *, rows_before: int, rows_after: int) -> Shares:
        return cls(
            before=np.atleast_1d(before) / max(rows_before, 1),
            after=np.atleast_1d(after) / max(rows_after, 1),
            rows_before=rows_before,
            rows_after=rows_after,
        )

    @property
    def steps(self) -> Array:
        return np.abs(self.after - self.before)

    @property
    def are_large(self) -> Array:
        angles = 2 * np.abs(np.arcsin(np.sqrt(self.after)) - np.arcsin(np.sqrt(self.before)))
        return (angles >= LEAST_ANGLE) & (self.steps >= LEAST_STEP)

    def in_words(self, position: int) -> str:
        after = show_share(self.after[position])
        return f"{after} of rows, against {show_share(self.before[position])} in training"


@dataclass(frozen=True, kw_only=True)
class Judge:
    """Tells a difference from chance, for one column."""

    level: float  # the chance of a false alarm that the column is allowed
    # What the likeness of rows within groups adds to 1 / rows, on each side.
    clumping_before: float = 0
    clumping_after: float = 0

    def are_real(self, shares: Shares) -> Array:
        """A likelihood-ratio test for each condition, with Yates's and Bonferroni's corrections."""
        if not shares.rows_before or not shares.rows_after:
            return np.zeros(len(shares.before), dtype=bool)
        n_before = 1 / (1 / shares.rows_before + self.clumping_before)
        n_after = 1 / (1 / shares.rows_after + self.clumping_after)
        pooled = (n_before * shares.before + n_after * shares.after) / (n_before + n_after)
        deviance = _deviance(shares.before, pooled, n_before)
        deviance += _deviance(shares.after, pooled, n_after)
        each_tail = self.level / max(len(deviance), 1) / 2
        return deviance > NormalDist().inv_cdf(each_tail) ** 2

    def clearest(self, shares: Shares) -> int | None:
        """The condition that differs most, of those whose difference is both real and large."""
        if shares.steps.max(initial=0) < LEAST_STEP:
            return None
        matters = shares.are_large
        if matters.any():
            matters &= self.are_real(shares)
        return int(np.argmax(np.where(matters, shares.steps, 0))) if matters.any() else None


def _deviance(shares: Array, pooled: Array, rows: float) -> Array:
    half_a_row = 0.5 / rows
    nearer = shares - np.clip(shares - pooled, -half_a_row, half_a_row)
    pooled = np.clip(pooled, 1e-12, 1 - 1e-12)
    nearer = np.clip(nearer, 1e-12, 1 - 1e-12)
    of_those_in = nearer * np.log(nearer / pooled)
    of_the_rest = (1 - nearer) * np.log((1 - nearer) / (1 - pooled))
    return 2 * rows * (of_those_in + of_the_rest)


def show_share(share: float) -> str:
    if 0.995 <= share < 1:
        return "over 99%"
    return "under 0.1%" if 0 < share < 0.001 else f"{show_number(100 * share, digits=2)}%"
