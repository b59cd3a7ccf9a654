"""Dividing rows into folds, for the outer evaluation and inside ensembles alike.

scikit-learn's splitters refuse classes smaller than the fold count, and its grouped one loops over groups in Python,
which is too slow inside a bag, where every row is a group.
"""

from __future__ import annotations

import numpy as np

from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError


def deal_folds(strata: Array, groups: Array | None, folds: int, seed: int) -> Array:
    """Each row's fold. Whole groups are dealt like cards, class by class, so that folds get even shares of each."""
    members = np.arange(len(strata)) if groups is None else groups
    _, first, group_of_row, sizes = np.unique(
        members, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), -sizes, strata[first]))
    turn = np.arange(len(order)) % (2 * folds)
    fold_of_group = np.empty(len(order), dtype=np.int32)
    # Dealing there and back evens out groups of unequal size.
    fold_of_group[order] = (
        turn % folds if sizes.max() == 1 else np.minimum(turn, 2 * folds - 1 - turn)
    )
    return fold_of_group[group_of_row]


def time_blocks(times: Array, blocks: int) -> Array:
    """Each row's block in time order. Rows of one moment stay together, so there may be fewer blocks."""
    earlier = np.searchsorted(np.sort(times), times, side="left")
    return np.unique(earlier * blocks // len(times), return_inverse=True)[1].astype(np.int32)


def divide(
    strata: Array, groups: Array | None, times: Array | None, folds: int, seed: int
) -> list[tuple[Array, Array]]:
    """(training rows, held-out rows) for each fold, in their original order."""
    if times is not None:
        block = time_blocks(times, folds + 1)
        pairs = [(block < at, block == at) for at in range(1, block.max() + 1)]
    else:
        fold = deal_folds(strata, groups, folds, seed)
        pairs = [(fold != at, fold == at) for at in range(folds)]
    return [
        (np.flatnonzero(train), np.flatnonzero(test))
        for train, test in pairs
        if train.any() and test.any()
    ]


def inner_folds(
    sample: Sample, folds: int, seed: int, required: bool = True
) -> list[tuple[Array, Array]]:
    """Folds that respect the groups or time order of the surrounding fit."""
    scope = current()
    strata = sample.y if sample.n_classes else np.zeros(len(sample), dtype=np.int32)
    found = divide(strata, scope.groups, scope.times, folds, seed)
    if required and not found:
        raise UserError(
            "Inner folds need at least two rows, groups or moments in time, but there is only one sample."
        )
    return found
