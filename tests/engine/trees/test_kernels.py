"""Each fast kernel against a naive one."""

from itertools import combinations

import numpy as np
import pytest
from sklearn import tree

from workbench import engine
from workbench.engine.core.sample import Sample
from workbench.engine.trees import walk
from workbench.engine.trees.binning import bin_columns
from workbench.engine.trees.kernels import newton
from workbench.engine.trees.newton_grower import NewtonGrower
from workbench.runtime.nodes.trees import sum_trees


def awkward(seed, rows=300):
    """Ties, gaps, and a category in the last column."""
    draws = np.random.default_rng(seed)
    X = np.column_stack(
        [draws.normal(size=rows).round(1), draws.integers(0, 4, rows), draws.integers(0, 5, rows)]
    )
    signal = X[:, seed % 3] % 2 + draws.normal(size=rows)
    X[draws.random(X.shape) < 0.1] = np.nan
    return X, signal, draws.uniform(0.1, 3, rows)


def every_split(X, categorical):
    for column, values in enumerate(X.T):
        gaps, distinct = np.isnan(values), np.unique(values[~np.isnan(values)])
        sets = (
            [s for n in range(1, len(distinct) + 1) for s in combinations(distinct, n)]
            if column in categorical
            else []
        )
        for left in [np.isin(values, chosen) for chosen in sets] or [
            values <= at for at in distinct
        ]:
            yield from (side for side in (left, left | gaps) if 0 < side.sum() < len(X))


def impurity(y, w, criterion):
    if criterion == "squared_error":
        return w @ (y - np.average(y, weights=w)) ** 2
    p = np.bincount(y, w) / w.sum()
    return w.sum() * (1 - p @ p if criterion == "gini" else -p[p > 0] @ np.log(p[p > 0]))


def test_bins_agree_with_raw_thresholds():
    draws = np.random.default_rng(0)
    X = np.column_stack(
        [draws.lognormal(size=60_000), draws.integers(0, 9, 60_000), np.full(60_000, np.nan)]
    )
    X[-1, 1], X[::7, 0] = 4.5, np.nan  # one rare value, which a sample is likely to miss
    bins = bin_columns(X)
    assert bins.sizes.tolist() == [255, 10, 0]
    assert np.array_equal(bins.by_row.T, bins.by_column)
    for column in range(2):
        edges = (
            bins.high[column, : bins.sizes[column] - 1] + bins.low[column, 1 : bins.sizes[column]]
        ) / 2
        expected = np.where(
            np.isnan(X[:, column]), bins.sizes[column], np.searchsorted(edges, X[:, column])
        )
        assert np.array_equal(bins.by_column[column], expected)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("criterion", "classes"),
    [("gini", 2), ("entropy", 2), ("gini", 4), ("entropy", 4), ("squared_error", 0)],
)
def test_the_split_is_the_best_of_all(seed, criterion, classes):
    X, signal, w = awkward(seed, rows=60 if seed < 3 else 400)
    y = (
        np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
        if classes
        else signal
    )
    categorical = (
        [2] if classes <= 2 else []
    )  # with more classes, dividing categories is a heuristic
    kind = engine.DecisionTreeClassifier if classes else engine.DecisionTreeRegressor
    stump = kind(max_depth=1, criterion=criterion, categorical_features=categorical)
    grown = [stump.fit(X, y, w).tree_]
    if classes:
        grown.append(
            stump._grower(Sample(X, y, np.arange(classes)), categorical).grow_and_place(w, 0)[0]
        )

    def remaining(left):
        return impurity(y[left], w[left], criterion) + impurity(y[~left], w[~left], criterion)

    for found in grown:
        leaf = walk.leaves(found, X)
        assert remaining(leaf == leaf[0]) == pytest.approx(
            min(map(remaining, every_split(X, categorical)))
        )


def test_few_distinct_values_give_scikit_learns_tree():
    draws = np.random.default_rng(1)
    X, new = draws.integers(0, 40, size=(2, 2000, 4)).astype(float)
    y = np.sin(X[:, 0] / 5) + X[:, 1] / 20 + draws.normal(size=2000)
    settings = {"max_depth": 5, "min_samples_leaf": 15}
    theirs = tree.DecisionTreeRegressor(**settings).fit(X, y)
    ours = engine.DecisionTreeRegressor(**settings).fit(X, y)
    assert ours.predict(new) == pytest.approx(theirs.predict(new))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def naive_newton(X, g, h, rows, depth, l2, min_leaf, out):
    def worth(part):
        return g[part].sum() ** 2 / (h[part].sum() + l2)

    sides = [
        (rows[left], rows[~left])
        for left in every_split(X[rows], [])
        if min_leaf <= left.sum() <= len(rows) - min_leaf
    ]
    best = (
        max(sides, key=lambda pair: worth(pair[0]) + worth(pair[1]), default=None)
        if depth
        else None
    )
    if best is None or worth(best[0]) + worth(best[1]) <= worth(rows):
        out[rows] = -g[rows].sum() / (h[rows].sum() + l2)
    else:
        for part in best:
            naive_newton(X, g, h, part, depth - 1, l2, min_leaf, out)


@pytest.mark.parametrize("seed", range(3))
def test_the_boosting_tree_is_the_naive_one(seed):
    X, g, h = awkward(seed)
    grower = NewtonGrower(
        X, newton.Settings(3, 8, False, 5, 2.0, 1.0, 3, False, len(X).bit_length()), []
    )
    grown, expected = grower.grow(g, h, 0), np.zeros(len(X))
    naive_newton(X, g, h, np.arange(len(X)), 3, 2.0, 5, expected)
    assert np.array_equal(grower.leaves(), walk.leaves(grown, X))
    assert grown.values[grower.leaves(), 0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "params",
    [{}, {"max_leaf_nodes": 9, "subsample": 0.6, "max_features": 0.5}, {"splitter": "random"}],
)
def test_a_team_grows_the_same_trees_as_one_thread(params):
    X, signal, _ = awkward(2, rows=25_000)
    X = np.hstack([X, X])  # equal columns tie across threads
    fits = [
        engine.GradientBoostingRegressor(
            n_estimators=8, categorical_features=[2, 5], random_state=0, n_jobs=jobs, **params
        ).fit(X, signal)
        for jobs in (1, None)
    ]
    assert np.array_equal(fits[0].predict(X), fits[1].predict(X))
    assert np.array_equal(fits[0]._to_node().column, fits[1]._to_node().column)


@pytest.mark.parametrize("categorical", [[], [2]])
@pytest.mark.parametrize("kind", [engine.GradientBoostingClassifier, engine.ExtraTreesClassifier])
def test_the_compiled_walk_is_the_numpy_walk(kind, categorical):
    X, signal, _ = awkward(2, rows=700)
    node = (
        kind(n_estimators=6, categorical_features=categorical).fit(X, signal.round() % 3)._to_node()
    )
    for rows in (np.tile(X, (50, 1)), np.nan_to_num(X), X[:1], X * 1e6 - 5):
        assert np.array_equal(walk.sum_trees(node, rows), sum_trees(node, rows))
