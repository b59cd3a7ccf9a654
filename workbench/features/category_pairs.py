"""Choosing the pairs of many-valued columns that are encoded together as well.

A tree sees only each category's mean, so it cannot find that one manager refuses one resource.
The choice reads no target, and so is the same for every split.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.encoders.many_categories import ManyCategoriesEncoder, keys_of

MOST_COLUMNS = 12  # that are tried in pairs
MOST_FEATURES = 36  # of all pairs together
MOST_CELLS = 10_000_000  # rows × those features
ROWS_TO_JUDGE_BY = 50_000
LEAST_REPEATS = 0.1  # the share of rows whose pair an earlier row has too
LEAST_REFINEMENT = 1.05  # pairs per category of the finer column; a town implies its county


def with_pairs(inputs: Sequence[Encoder], columns: Sequence[Column]) -> list[Encoder]:
    """The first column of each pair gets the second as a partner."""
    many = [encoder for encoder in inputs if isinstance(encoder, ManyCategoriesEncoder)]
    if len(many) < 2:
        return list(inputs)
    n_rows = len(columns[0].values)
    judged = np.random.default_rng(0).permutation(n_rows)[:ROWS_TO_JUDGE_BY]
    by_name = {column.name: column for column in columns}
    values = {encoder.name: by_name[encoder.name].values[judged] for encoder in many[:MOST_COLUMNS]}
    most_pairs = min(MOST_FEATURES, MOST_CELLS // n_rows) // len(many[0].outcomes)
    pairs = _useful_pairs(values)[:most_pairs]

    paired: dict[str, Encoder] = {}
    for encoder in many:
        partners = tuple(name for name in values if (encoder.name, name) in pairs)
        paired[encoder.name] = replace(encoder, partners=partners)
    return [paired.get(encoder.name, encoder) for encoder in inputs]


def _useful_pairs(values: dict[str, Array]) -> list[tuple[str, str]]:
    """Those that repeat most come first."""
    n_levels = {name: len(pd.unique(column)) for name, column in values.items()}
    n_pairs = {}
    for first, second in combinations(values, 2):
        distinct = len(pd.unique(keys_of(values[first], values[second])))
        is_finer = distinct >= LEAST_REFINEMENT * max(n_levels[first], n_levels[second])
        repeats = distinct <= (1 - LEAST_REPEATS) * len(values[first])
        if is_finer and repeats:
            n_pairs[first, second] = distinct
    return sorted(n_pairs, key=n_pairs.__getitem__)
