"""Classification and regression trees against a naive search, and against scikit-learn's."""

import numpy as np
import pytest
from sklearn import tree as sklearn_tree

from tests.engine.trees.awkward import CATEGORY_COLUMN, as_classes, awkward_rows, every_split
from workbench import engine
from workbench.engine.core.sample import Sample
from workbench.engine.trees.walk import leaves


def impurity(y, weights, criterion):
    if criterion == "squared_error":
        return weights @ (y - np.average(y, weights=weights)) ** 2
    shares = np.bincount(y, weights) / weights.sum()
    shares = shares[shares > 0]
    if criterion == "gini":
        return weights.sum() * (1 - shares @ shares)
    return weights.sum() * -(shares @ np.log(shares))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("criterion", "n_classes"),
    [("gini", 2), ("entropy", 2), ("gini", 4), ("entropy", 4), ("squared_error", 0)],
)
def test_the_split_is_the_best_of_all(seed, criterion, n_classes):
    X, signal, weights = awkward_rows(seed, rows=60 if seed < 3 else 400)
    y = as_classes(signal, n_classes)
    # With more classes, dividing categories is a heuristic.
    categorical = [CATEGORY_COLUMN] if n_classes <= 2 else []
    kind = engine.DecisionTreeClassifier if n_classes else engine.DecisionTreeRegressor
    model = kind(max_depth=1, criterion=criterion, categorical_features=categorical)
    stumps = [model.fit(X, y, weights).tree_]
    if n_classes:  # AdaBoost's stumps have a kernel of their own
        grower = model._grower(Sample(X, y, classes=np.arange(n_classes)), categorical)
        stump, _ = grower.grow_and_place(weights, seed=0)
        stumps.append(stump)

    def impurity_after(left):
        return sum(impurity(y[side], weights[side], criterion) for side in (left, ~left))

    lowest = min(map(impurity_after, every_split(X, categorical)))
    for stump in stumps:
        leaf = leaves(stump, X)
        assert impurity_after(leaf == leaf[0]) == pytest.approx(lowest)


def test_few_distinct_values_give_scikit_learns_tree():
    random = np.random.default_rng(1)
    X, new_rows = random.integers(0, 40, size=(2, 2000, 4)).astype(float)
    y = np.sin(X[:, 0] / 5) + X[:, 1] / 20 + random.normal(size=2000)
    theirs = sklearn_tree.DecisionTreeRegressor(max_depth=5, min_samples_leaf=15).fit(X, y)
    ours = engine.DecisionTreeRegressor(max_depth=5, min_samples_leaf=15).fit(X, y)
    assert ours.predict(new_rows) == pytest.approx(theirs.predict(new_rows))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize("rows", [2, 3, 8, 9, 31, 32, 33])
@pytest.mark.parametrize("n_classes", [0, 2])
def test_few_rows_are_split_as_the_naive_search_does(rows, n_classes):
    X, signal, weights = awkward_rows(rows, rows=rows)
    X = np.nan_to_num(X)
    y = as_classes(signal, n_classes)
    min_leaf = 1 + rows // 8
    kind = engine.DecisionTreeClassifier if n_classes else engine.DecisionTreeRegressor
    model = kind(max_depth=1, min_samples_leaf=min_leaf).fit(X, y, weights)

    def impurity_after(left):
        return sum(impurity(y[side], weights[side], model.criterion) for side in (left, ~left))

    allowed = [left for left in every_split(X) if min_leaf <= left.sum() <= rows - min_leaf]
    lowest = min(map(impurity_after, allowed))
    leaf = leaves(model.tree_, X)
    assert impurity_after(leaf == leaf[0]) == pytest.approx(lowest)
    assert model.tree_.gains.sum() == pytest.approx(impurity(y, weights, model.criterion) - lowest)


@pytest.mark.parametrize("n_classes", [0, 2, 5])
def test_a_column_that_is_constant_in_one_branch_still_splits_the_other(n_classes):
    random = np.random.default_rng(0)
    X = np.unique(random.integers(0, 2, size=(400, 9)), axis=0).astype(float)
    y = as_classes(random.normal(size=len(X)), n_classes)
    kind = engine.DecisionTreeClassifier if n_classes else engine.DecisionTreeRegressor
    assert np.array_equal(kind(max_features=2, random_state=0).fit(X, y).predict(X), y)
