"""How alike the rows of one group are. The more so, the less a further row of it proves."""

from __future__ import annotations

import numpy as np
import pandas as pd

from workbench.runtime.answer import Array


def typical_group_size(groups: Array | None) -> float:
    """Of the group of a row picked at random."""
    if groups is None:
        return 1.0
    sizes = np.unique(groups, return_counts=True)[1].astype(float)
    return float(sizes @ sizes / sizes.sum())


def likeness_within(groups: Array | None, values: Array) -> float:
    """The largest intraclass correlation of being blank, or of being up to a quartile."""
    if groups is None:
        return 0.0
    if values.dtype == object:
        values = np.array([len(text) or np.nan for text in values])
    is_gap = np.isnan(values)
    conditions = [is_gap]
    if not is_gap.all():
        quartiles = np.quantile(values[~is_gap], [0.25, 0.5, 0.75])
        conditions += [values <= quartile for quartile in quartiles]
        conditions += [values < quartiles[0]]
    codes = pd.factorize(groups)[0]
    return min(1.0, max(_correlation(condition, codes) for condition in conditions))


def _correlation(condition: Array, codes: Array) -> float:
    sizes = np.bincount(codes).astype(float)
    n_pairs = sizes @ (sizes - 1)
    if not n_pairs or not condition.var():
        return 0.0
    centred = condition - condition.mean()
    sums = np.bincount(codes, centred)
    return max(0.0, float((sums @ sums - centred @ centred) / n_pairs / condition.var()))
