"""The chance of so many matches or more. scipy.stats takes longer to load than a file to score."""

from __future__ import annotations

import numpy as np

from workbench.runtime.answer import Array


def binomial_tail(least: int, *, trials: int, chance: float) -> float:
    """`chance` is above 0 and below 1."""
    counts = np.arange(trials)
    return _tail(least, ratios=(trials - counts) / (counts + 1) * chance / (1 - chance))


def beta_binomial_tail(least: int, *, trials: int, hits: float, misses: float) -> float:
    """For a chance that is itself estimated, from so many hits and misses."""
    counts = np.arange(trials)
    odds = (counts + hits) / (trials - counts - 1 + misses)
    return _tail(least, ratios=(trials - counts) / (counts + 1) * odds)


def _tail(least: int, *, ratios: Array) -> float:
    """`ratios` are of the probability of each count to that of the one before."""
    logarithms = np.append(0, np.cumsum(np.log(ratios)))
    weights = np.exp(logarithms - logarithms.max())
    return float(weights[least:].sum() / weights.sum())
