"""Giving each row its fold, or a place in the final test set."""

from __future__ import annotations

import numpy as np

from workbench.engine.core.folds import deal_folds, time_blocks
from workbench.evaluation.dataset import HIDDEN
from workbench.runtime.answer import Array

HIDDEN_ONE_IN = 5  # the final test set is a fifth of the rows


def assign_folds(
    strata: Array,
    *,
    groups: Array | None,
    times: Array | None,
    folds: int,
    hide_test: bool,
    seed: int,
) -> Array:
    """Each row's fold. Under time order, the hidden test set is the latest rows."""
    rows = np.arange(len(strata))
    if hide_test:
        if times is None:
            part = deal_folds(strata, groups, HIDDEN_ONE_IN, seed + 1)
        else:
            part = time_blocks(times, HIDDEN_ONE_IN)
        rows = np.flatnonzero(part < max(1, part.max()))
    fold = np.full(len(strata), HIDDEN, dtype=np.int32)
    if times is None:
        own_groups = None if groups is None else groups[rows]
        fold[rows] = deal_folds(strata[rows], own_groups, folds, seed)
    else:
        fold[rows] = time_blocks(times[rows], folds + 1)
    return fold
