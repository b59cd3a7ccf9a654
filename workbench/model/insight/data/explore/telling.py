"""How much one column tells about the target: the share of its variation that is explained.

The column's values are put in groups, and each row is answered with its group's mean in the other
folds. So an id, or noise with any number of levels, explains nothing. For classes, the variation
is the Brier score.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from workbench.data.table import Column
from workbench.model.insight.data.explore.scope import ExploredTarget
from workbench.runtime.answer import Array

FOLDS = 10
MOST_CLASSES = 10
PRIOR_ROWS = (1, 10, 100)  # rows' worth of the overall mean that each group starts with
FEWEST_GROUPS = 4
MOST_GROUPS = 64
CLIPPED_SHARE = 0.005  # at each end of an amount, lest a few rows decide the order


class Telling:
    """Holds what all columns share: the target as numbers, the weights and the folds."""

    def __init__(self, outcome: ExploredTarget, groups: Column | None, *, n_columns: int) -> None:
        # Among many columns, some fit by chance, so more is asked of each.
        self._least_standard_errors = max(1, np.log10(n_columns))
        self.rows = outcome.rows
        self.weights = outcome.weights / outcome.weights.mean()
        self.fold = _folds(outcome.rows, groups)
        targets = _as_numbers(outcome)
        self.targets = targets - np.average(targets, axis=1, weights=self.weights)[:, None]
        self._weighted_targets = self.targets * self.weights
        self._variation = float((self._weighted_targets * self.targets).sum())

    def of_column(self, column: Column) -> float:
        values = column.values[self.rows]
        return self.of_groups(_level_groups(values) if column.is_coded else size_groups(values))

    def of_groups(self, groups: Array) -> float:
        """From 0 to 1. It is 0 too where the folds disagree so much that it may be chance."""
        shape = (FOLDS, groups.max() + 1)
        cells = self.fold * shape[1] + groups

        def totals(amounts: Array) -> Array:
            return np.bincount(cells, weights=amounts, minlength=np.prod(shape)).reshape(shape)

        weights = totals(self.weights)
        sums = np.array([totals(target) for target in self._weighted_targets])
        other_weights = weights.sum(axis=0) - weights
        other_sums = sums.sum(axis=1, keepdims=True) - sums

        def gains_by_fold(prior_rows: int) -> Array:
            answers = other_sums / (other_weights + prior_rows)
            return (answers * (2 * sums - answers * weights)).sum(axis=(0, 2))

        gains = max(map(gains_by_fold, PRIOR_ROWS), key=np.sum)
        standard_error = gains.std(ddof=1) * np.sqrt(FOLDS)
        if gains.sum() <= self._least_standard_errors * standard_error or not self._variation:
            return 0.0
        return float(gains.sum() / self._variation)


def _folds(rows: Array, groups: Column | None) -> Array:
    """The rows of one of the user's groups stay together, as they do in training."""
    units = np.arange(len(rows)) if groups is None else pd.factorize(groups.values[rows])[0] + 1
    return np.random.default_rng(0).permutation(units.max() + 1)[units] % FOLDS


def _as_numbers(outcome: ExploredTarget) -> Array:
    """Targets × rows: one for an amount or for two classes, else one for each class."""
    if outcome.class_names:
        y, names = outcome.commonest_classes(MOST_CLASSES)
        positions = np.arange(1 if len(names) == 2 else len(names))
        return (y == positions[:, None]).astype(float)
    low, high = np.quantile(outcome.y, [CLIPPED_SHARE, 1 - CLIPPED_SHARE])
    if outcome.exposure_name or low == high:  # then the rare large values are the very point
        return outcome.y[None]
    return outcome.y.clip(low, high)[None]


def _level_groups(codes: Array) -> Array:
    """The levels that occur once share a group."""
    groups, _ = pd.factorize(codes)
    is_lone = np.bincount(groups)[groups] == 1
    return pd.factorize(np.where(is_lone, -1, groups))[0]


def size_groups(values: Array) -> Array:
    """About equally many rows in each. Gaps are a group, and so is a value that is very common."""
    ordered = np.sort(values[~np.isnan(values)])
    count = int(np.clip(1.5 * len(ordered) ** (1 / 3), FEWEST_GROUPS, MOST_GROUPS))
    edges = np.unique(ordered)
    if len(edges) > count:
        cuts, repeats = np.unique(
            ordered[np.arange(1, count) * len(ordered) // count], return_counts=True
        )
        edges = np.union1d(cuts, np.nextafter(cuts[repeats > 1], np.inf))
    return np.where(np.isnan(values), 0, 1 + np.searchsorted(edges, values, side="right"))
