"""Small tables that exercise every path of the kernels, and naive ways to split them."""

from itertools import combinations

import numpy as np

CATEGORY_COLUMN = 2


def awkward_rows(seed, rows=300):
    """Inputs with ties, gaps and a category, a number that depends on one of them, and weights."""
    random = np.random.default_rng(seed)
    tied = random.normal(size=rows).round(1)
    whole = random.integers(0, 4, rows)
    category = random.integers(0, 5, rows)
    X = np.column_stack([tied, whole, category])
    signal = X[:, seed % 3] % 2 + random.normal(size=rows)
    X[random.random(X.shape) < 0.1] = np.nan
    return X, signal, random.uniform(0.1, 3, rows)


def as_classes(signal, n_classes):
    """Classes of equal size, or the signal itself for 0."""
    if not n_classes:
        return signal
    edges = np.quantile(signal, np.arange(1, n_classes) / n_classes)
    return np.searchsorted(edges, signal)


def _left_sides(values, is_category):
    distinct = np.unique(values[~np.isnan(values)])
    if is_category:
        for size in range(1, len(distinct) + 1):
            for chosen in combinations(distinct, size):
                yield np.isin(values, chosen)
    else:
        for threshold in distinct:
            yield values <= threshold


def every_split(X, categorical=()):
    """Each way to divide the rows by one column, as a mask of those that go left."""
    for column, values in enumerate(X.T):
        for without_gaps in _left_sides(values, column in categorical):
            for left in (without_gaps, without_gaps | np.isnan(values)):
                if 0 < left.sum() < len(X):
                    yield left
