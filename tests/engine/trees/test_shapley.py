from dataclasses import replace

import numpy as np
import pytest

from tests.shapley import by_brute_force
from workbench.engine.bagging.forest import RandomForestRegressor
from workbench.engine.boosting.gradient_boosting import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from workbench.engine.core.members import to_node
from workbench.engine.core.scope import Cancelled, Stop, scoped
from workbench.engine.trees.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor
from workbench.engine.trees.layout import join_trees, tree_of
from workbench.engine.trees.shapley.values import TreeShapley, has_counted_paths
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

PLAYER_OF = np.array([0, 1, 1, 2, 3, 4])


def made_rows():
    draws = np.random.default_rng(0)
    X = draws.normal(size=(150, 6))
    X[:, 3] = draws.integers(6, size=len(X))
    y = X[:, 0] * X[:, 1] + X[:, 2] + X[:, 3] % 2 + np.where(X[:, 0] > 0, X[:, 4], 0)
    X[draws.random(X.shape) < 0.08] = np.nan
    X[:, 5] = 1
    return X, y


def fitted(model, X, y):
    model.fit(X, y)
    return to_node(model, getattr(model, "classes_", None))


def goes_right(trees, split, cell):
    if np.isnan(cell):
        return bool(trees.flags[split] & GAP_RIGHT)
    if trees.flags[split] >= BY_CATEGORY:
        mask = np.unpackbits(trees.masks[int(trees.threshold[split])], bitorder="little")
        return bool(mask[int(cell)])
    return cell > trees.threshold[split]


def expected_sum(trees, row, present):
    """For trees that all have splits."""
    leaves = np.argwhere(trees.children < 0).tolist()
    rows_in = dict(zip(map(tuple, leaves), trees.leaf_rows.tolist(), strict=True))

    def below(split, side):
        child = trees.children[split, side]
        return (trees.values[~child], rows_in[split, side]) if child < 0 else at(child)

    def at(split):
        values, counts = zip(below(split, 0), below(split, 1), strict=True)
        feature = trees.column[split]
        if PLAYER_OF[feature] in present:
            return values[int(goes_right(trees, split, row[feature]))], sum(counts)
        return np.average(values, axis=0, weights=counts if sum(counts) else None), sum(counts)

    total = np.zeros(len(trees.base))
    for root, output in zip(trees.roots, trees.output, strict=True):
        total[output : output + trees.values.shape[1]] += at(root)[0]
    return total


@pytest.mark.parametrize(
    ("model", "has_classes"),
    [
        (DecisionTreeRegressor(), False),
        (DecisionTreeClassifier(max_depth=5), True),
        (RandomForestRegressor(n_estimators=3, max_depth=5), False),
        (GradientBoostingRegressor(n_estimators=2, symmetric=True, min_samples_leaf=1), False),
        (GradientBoostingClassifier(n_estimators=2), True),
    ],
)
def test_the_values_are_those_of_trying_every_coalition(model, has_classes):
    X, y = made_rows()
    model.set_params(categorical_features=[3], random_state=0)
    trees = fitted(model, X, np.digitize(y, [0, 1]) if has_classes else y)
    values = TreeShapley(trees, PLAYER_OF, n_players=5).values(X)
    for row in (0, 70, np.isnan(X).sum(axis=1).argmax()):
        wanted = by_brute_force(lambda present, row=row: expected_sum(trees, X[row], present), 5)
        np.testing.assert_allclose(values[row], wanted, atol=1e-12)
    assert not values[:, :, 4].any()


def test_a_tree_that_is_only_a_leaf_changes_nothing():
    X, y = made_rows()
    nodes = [fitted(DecisionTreeRegressor(max_depth=3), X, target) for target in (y, 0 * y)]
    grown, leaf = (tree_of(node, node.values)._replace(leaf_rows=node.leaf_rows) for node in nodes)

    def values(*trees):
        return TreeShapley(join_trees(trees, "number"), PLAYER_OF, n_players=5).values(X)

    np.testing.assert_allclose(values(leaf, grown, leaf, grown), 2 * values(grown), atol=1e-12)
    assert not values(leaf).any()


def test_trees_without_counts_or_with_shared_splits_are_not_walked():
    trees = fitted(DecisionTreeRegressor(max_depth=3), *made_rows())
    children = trees.children.copy()
    children[0] = children[0].max()
    assert has_counted_paths(trees)
    assert not has_counted_paths(replace(trees, leaf_rows=None))
    assert not has_counted_paths(replace(trees, children=children))


def test_it_can_be_stopped():
    X, y = made_rows()
    shapley = TreeShapley(fitted(DecisionTreeRegressor(), X, y), PLAYER_OF, n_players=5)
    stop = Stop()
    stop.cancel()
    with scoped(stop=stop), pytest.raises(Cancelled):
        shapley.values(X)
