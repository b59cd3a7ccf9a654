"""Ridge regression of the target on the terms that a text holds."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy import sparse

from workbench.runtime.answer import Array

PENALTY = 3.0
# A term's effect is judged as if so many more texts held it and were average.
PRIOR_TEXTS = 5
LEAST_EFFECT = 0.02  # in standard deviations of the target
MOST_ITERATIONS = 30
TOLERANCE = 1e-4  # of the squared gradient, as a share of the first
TINY = 1e-30


def fit_term_weights(
    X: sparse.csr_array, targets: Array, weights: Array, check_stop: Callable[[], None]
) -> Array:
    """Terms × scores. `X` is texts × terms, and `targets` is texts × scores."""
    centred = targets - np.average(targets, axis=0, weights=weights)
    spread = np.sqrt(np.average(centred**2, axis=0, weights=weights))
    standardised = centred / np.maximum(spread, TINY)
    scales = _term_scales(X, standardised, weights)
    return spread * solve_ridge(X, standardised, weights, scales, check_stop)


def _term_scales(X: sparse.csr_array, targets: Array, weights: Array) -> Array:
    """Rare terms, and those that go with the target by themselves, are held back less."""
    holds = sparse.csr_array((np.ones_like(X.data), X.indices, X.indptr), shape=X.shape)
    holders = times(holds.T, weights)[:, None]
    rarity = 1 + np.log((1 + weights.sum()) / (1 + holders))
    effects = np.abs(times(holds.T, weights[:, None] * targets)) / (holders + PRIOR_TEXTS)
    scales = rarity * np.sqrt(effects + LEAST_EFFECT)
    # Give the average text a length of 1, so that one penalty suits every column.
    shares = 1 / np.maximum(np.diff(X.indptr), 1)
    squared_lengths = shares[:, None] * times(holds, scales**2)
    return scales / np.sqrt(np.average(squared_lengths, axis=0, weights=weights) + TINY)


def times(matrix: sparse.sparray, dense: Array) -> Array:
    """In the matrix's own precision, or scipy would convert the whole of it each time."""
    return (matrix @ dense.astype(matrix.dtype)).astype(float)


def solve_ridge(
    X: sparse.csr_array,
    targets: Array,
    weights: Array,
    scales: Array,
    check_stop: Callable[[], None],
) -> Array:
    """For each score, the b that minimises Σ weight (target − X b)² + PENALTY Σ (b / scale)².

    By conjugate gradients. scipy's would take a pass over `X` for each score, not one for all.
    """

    def pulled_back(by_text: Array) -> Array:
        return scales * times(X.T, weights[:, None] * by_text)

    solution = np.zeros_like(scales)
    residual = pulled_back(targets)
    direction = residual
    size = (residual**2).sum(axis=0)
    small_enough = TOLERANCE * size
    for _ in range(MOST_ITERATIONS):
        check_stop()
        if (size <= small_enough).all():
            break
        change = pulled_back(times(X, scales * direction)) + PENALTY * direction
        step = size / ((direction * change).sum(axis=0) + TINY)
        solution += step * direction
        residual = residual - step * change
        previous_size = size
        size = (residual**2).sum(axis=0)
        direction = residual + size / (previous_size + TINY) * direction
    return scales * solution
