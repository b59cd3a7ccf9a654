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
