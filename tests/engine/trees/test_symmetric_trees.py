"""Symmetric trees against a naive search."""

import numpy as np
import pytest

from tests.engine.trees.awkward import CATEGORY_COLUMN, awkward_rows
from tests.engine.trees.plain_grower import DEPTH, L2, MIN_LEAF, plain_grower
from workbench import engine
from workbench.engine.trees.walk import leaves


def every_question(X):
    """Which rows go left, for each cut of each column, with the gaps on either side."""
    for cells in X.T:
        for cut in np.unique(cells[~np.isnan(cells)]):
            yield cells <= cut
            yield (cells <= cut) | np.isnan(cells)


def naive_steps(X, gradients, hessians):
    def score(rows):
        return gradients[rows].sum() ** 2 / (hessians[rows].sum() + L2)

    def parted(groups, left):
        for rows in groups:
            sides = [rows & left, rows & ~left]
            yield from sides if min(side.sum() for side in sides) >= MIN_LEAF else [rows]

    groups = [np.ones(len(X), dtype=bool)]
    for _ in range(DEPTH):
        options = [list(parted(groups, left)) for left in every_question(X)]
        groups = max([groups, *options], key=lambda option: sum(map(score, option)))
    steps = np.empty(len(X))
    for rows in groups:
        steps[rows] = -gradients[rows].sum() / (hessians[rows].sum() + L2)
    return steps


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_is_the_naive_one(seed):
    X, gradients, hessians = awkward_rows(seed)
    grower = plain_grower(X, symmetric=True)
    tree = grower.grow(gradients, hessians, seed=0)
    assert np.array_equal(leaves(tree, X), grower.leaves())
    steps = tree.values[leaves(tree, X), 0]
    assert steps == pytest.approx(naive_steps(X, gradients, hessians), rel=1e-6)


def test_it_parts_categories_and_answers_as_it_trained():
    X, _, _ = awkward_rows(0, rows=600)
    is_odd = np.nan_to_num(X[:, CATEGORY_COLUMN], nan=1) % 2
    model = engine.GradientBoostingRegressor(
        n_estimators=1,
        learning_rate=1,
        max_depth=1,
        l2_regularization=0,
        symmetric=True,
        categorical_features=[CATEGORY_COLUMN],
    )
    assert model.fit(X, is_odd).predict(X) == pytest.approx(is_odd, abs=1e-6)


def test_it_is_the_same_on_any_number_of_threads():
    X = np.random.default_rng(0).normal(size=(20_000, 8))
    y = X[:, 0] * X[:, 1] + X[:, 7]
    settings = {"n_estimators": 5, "max_depth": 8, "symmetric": True, "random_state": 0}
    one, two = (engine.GradientBoostingRegressor(n_jobs=n, **settings).fit(X, y) for n in (1, 2))
    assert np.array_equal(one.predict(X), two.predict(X))


def test_it_refuses_directions():
    X, y, _ = awkward_rows(0)
    model = engine.GradientBoostingRegressor(symmetric=True, monotonic_cst=[1, 0, 0])
    with pytest.raises(ValueError, match="monotonic_cst"):
        model.fit(X, y)
