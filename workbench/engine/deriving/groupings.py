"""Reading whole numbers as categories, alone and crossed with up to two other columns.

A grouping is kept if rows of one group have alike residuals, far beyond chance. It then gives each
row its group's mean target, which for a training row comes from the other parts alone.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.deriving.leftover import Leftover, outcome_values
from workbench.features.credibility import CategoryMeans, category_means, outcomes_of
from workbench.features.training_rows import TrainingRows
from workbench.runtime.answer import Array
from workbench.runtime.nodes.derived import CodedRows, ColumnValues, Grouping

MOST_COLUMNS = 10  # that are tried
MOST_CROSSED = 3
MOST_LEVELS = 2**20  # of one column, so that the keys of three fit 64 bits
FEWEST_GROUPS = 24  # trees tell fewer apart by themselves
# In standard errors.
LEAST_EVIDENCE = 4.0
EVIDENCE_OF_A_CODE = 8.0
LEAST_EVIDENCE_BESIDE_A_CODE = 1.0
SMOOTHING_ROWS = 3  # so that a large group counts little more than a small one
MOST_FEATURES = 60  # of all groupings together, which with many classes limits their number
MOST_OUTCOMES = 10  # with more classes, a group's shares are too thin to pay for their features
LEAST_REFINEMENT = 1.01  # groups per group of a part of its columns; a town implies its county


class LearnedGroupings(NamedTuple):
    groupings: tuple[Grouping, ...]
    known: tuple[ColumnValues, ...]
    codes: list[Array]  # for each grouping, the group of every training row


def choose_groupings(
    leftover: Leftover, categorical: Sequence[int], *, most: int
) -> list[tuple[int, ...]]:
    """The columns of each: single ones first, then pairs, each by their evidence."""
    most = min(most, MOST_FEATURES // len(leftover.residuals))
    if not most or len(leftover.residuals) > MOST_OUTCOMES:
        return []
    codes = _codes_of_columns(leftover, categorical)
    n_groups: dict[tuple[int, ...], int] = {}
    evidence = {}
    for size in range(1, MOST_CROSSED + 1):
        for columns in combinations(codes, size):
            current().stop.check()
            groups = _groups_of([codes[column] for column in columns])
            n_groups[columns] = int(groups.max()) + 1
            coarser = max(n_groups.get(fewer, 1) for fewer in combinations(columns, size - 1))
            if n_groups[columns] >= max(FEWEST_GROUPS, LEAST_REFINEMENT * coarser):
                evidence[columns] = _evidence(groups, leftover.residuals)
    found = [columns for columns in evidence if _is_worth_keeping(columns, evidence)]
    found.sort(key=lambda columns: (len(columns), -evidence[columns]))
    return found[:most]


def _is_worth_keeping(columns: tuple[int, ...], evidence: dict[tuple[int, ...], float]) -> bool:
    """A pair of codes seldom repeats, so its evidence is weak even where it tells much."""
    of_parts = [evidence.get(fewer, 0.0) for fewer in combinations(columns, len(columns) - 1)]
    if len(columns) == 2 and max(of_parts) >= EVIDENCE_OF_A_CODE:
        return evidence[columns] >= LEAST_EVIDENCE_BESIDE_A_CODE
    if len(columns) > 2:  # or it only inherits a pair's
        return evidence[columns] >= max(LEAST_EVIDENCE, *of_parts)
    return evidence[columns] >= LEAST_EVIDENCE


def _codes_of_columns(leftover: Leftover, categorical: Sequence[int]) -> dict[int, Array]:
    """Categories, and whole numbers whose values repeat."""
    codes: dict[int, Array] = {}
    for column in leftover.columns:
        cells = leftover.X[:, column]
        if column not in categorical and np.nansum(cells % 1):
            continue
        own_codes, values = pd.factorize(cells, use_na_sentinel=False)
        if len(values) <= len(cells) / 2:
            codes[column] = own_codes
        if len(codes) == MOST_COLUMNS:
            break
    return codes


def _groups_of(codes: Sequence[Array]) -> Array:
    keys = np.zeros(len(codes[0]), dtype=np.int64)
    for own in codes:
        keys = keys * (own.max() + 1) + own
    return pd.factorize(keys)[0]


def _evidence(groups: Array, residuals: Array) -> float:
    """The sum of the products of two rows' residuals within a group, in standard errors."""
    weights = 1 / (np.bincount(groups) + SMOOTHING_ROWS)
    total = 0.0
    for outcome in residuals:
        squared = outcome**2
        squares = np.bincount(groups, squared)
        products = np.bincount(groups, outcome) ** 2 - squares
        variance = 2 * weights**2 @ (squares**2 - np.bincount(groups, squared**2))
        if variance > 0:
            total += float(weights @ products / np.sqrt(variance))
    # The classes' residuals sum to 0, so their figures are not independent, and this is generous.
    return total / np.sqrt(len(residuals))


def learn_groupings(
    chosen: Sequence[tuple[int, ...]], sample: Sample, parts: Array
) -> LearnedGroupings:
    means_of = _mean_finder(sample, parts)
    used = sorted({column for columns in chosen for column in columns})
    known = tuple(_values_in(sample.X, column) for column in used)
    coded = CodedRows(known, sample.X)

    groupings = []
    all_codes = []
    for columns in chosen:
        keys, codes = np.unique(coded.keys(columns), return_inverse=True)
        means = means_of(codes, len(keys) + 1)
        has_counts = len(columns) == 1
        table = means.of_category
        if has_counts:
            table = np.column_stack([table, means.rows_of_category])
        groupings.append(Grouping(columns=columns, keys=keys, table=table, has_counts=has_counts))
        all_codes.append(codes)
    return LearnedGroupings(tuple(groupings), known=known, codes=all_codes)


def of_training_rows(learned: LearnedGroupings, sample: Sample, parts: Array) -> list[Array]:
    """In place of each grouping's `values`, which would give the rows' own targets away."""
    means_of = _mean_finder(sample, parts)
    features = []
    for grouping, codes in zip(learned.groupings, learned.codes, strict=True):
        means = means_of(codes, len(grouping.table))
        features.append(means.of_row)
        if grouping.has_counts:
            features.append(means.rows_of_row)
    return features


def _mean_finder(sample: Sample, parts: Array) -> Callable[[Array, int], CategoryMeans]:
    weights = sample.full_weights / sample.full_weights.mean()
    training = TrainingRows(
        rows=np.arange(len(sample)),
        y=sample.y,
        weights=weights,
        parts=parts,
        n_classes=sample.n_classes,
        check_stop=current().stop.check,
    )
    outcomes = outcomes_of(outcome_values(sample).T, weights)
    return partial(category_means, training=training, outcomes=outcomes)


def _values_in(X: Array, column: int) -> ColumnValues:
    cells = X[~np.isnan(X[:, column]), column]
    return ColumnValues(column=column, values=np.unique(cells)[:MOST_LEVELS])
