"""Dividing rows into folds, for the outer evaluation and inside ensembles alike.

scikit-learn's splitters refuse classes smaller than the fold count, and its grouped one loops over
groups in Python, which is too slow inside a bag, where every row is a group.
"""

from __future__ import annotations

import numpy as np

from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError


def deal_folds(strata: Array, groups: Array | None, folds: int, seed: int) -> Array:
    """Each row's fold.

    Whole groups are dealt like cards, class by class, so that folds get even shares of each.
    """
    if groups is None:
        groups = np.arange(len(strata))
    _, first_row, group_of_row, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    n_groups = len(sizes)
    shuffle = np.random.default_rng(seed).random(n_groups)
    deck = np.lexsort((shuffle, -sizes, strata[first_row]))  # by class, then largest first

    fold_of_group = np.empty(n_groups, dtype=np.int32)
    if sizes.max() == 1:
        fold_of_group[deck] = np.arange(n_groups) % folds
    else:  # dealing there and back evens out groups of unequal size
        turn = np.arange(n_groups) % (2 * folds)
        fold_of_group[deck] = np.minimum(turn, 2 * folds - 1 - turn)
    return fold_of_group[group_of_row]


def time_blocks(times: Array, blocks: int) -> Array:
    """Each row's block in time order. Rows of one moment stay together, so there may be fewer."""
    n_earlier = np.searchsorted(np.sort(times), times, side="left")
    _, block_of_row = np.unique(n_earlier * blocks // len(times), return_inverse=True)
    return block_of_row.astype(np.int32)


def divide(
    strata: Array, groups: Array | None, times: Array | None, folds: int, seed: int
) -> list[tuple[Array, Array]]:
    """(training rows, held-out rows) for each fold, in their original order."""
    if times is not None:
        block_of_row = time_blocks(times, folds + 1)
        later_blocks = range(1, block_of_row.max() + 1)
        masks = [(block_of_row < block, block_of_row == block) for block in later_blocks]
    else:
        fold_of_row = deal_folds(strata, groups, folds, seed)
        masks = [(fold_of_row != fold, fold_of_row == fold) for fold in range(folds)]
    return [
        (np.flatnonzero(training), np.flatnonzero(held_out))
        for training, held_out in masks
        if training.any() and held_out.any()
    ]


def inner_folds(
    sample: Sample, folds: int, seed: int, *, required: bool = True
) -> list[tuple[Array, Array]]:
    """Folds that respect the groups or time order of the surrounding fit."""
    scope = current()
    strata = sample.y if sample.n_classes else np.zeros(len(sample), dtype=np.int32)
    splits = divide(strata, groups=scope.groups, times=scope.times, folds=folds, seed=seed)
    if required and not splits:
        raise UserError(
            "Inner folds need at least two rows, groups or moments in time, "
            "but there is only one sample."
        )
    return splits
