"""Every model of our own trees knows how many training rows are in each leaf."""

import numpy as np
import pytest

from tests.engine.trees.awkward import CATEGORY_COLUMN, as_classes, awkward_rows
from workbench import engine
from workbench.engine.bagging.draws import Draw
from workbench.runtime.nodes.trees import TreesNode, sum_trees

ROWS = 300
SETTINGS = {"categorical_features": [CATEGORY_COLUMN], "random_state": 0}


def fitted(model, n_classes, weights=None):
    X, signal, _ = awkward_rows(2, ROWS)
    return X, model.fit(X, as_classes(signal, n_classes), weights)


def walked_counts(node, X):
    """For each tree, how many rows of X reach each leaf, counted without the kernels' help."""
    by_tree = []
    ends = np.append(node.roots[node.roots >= 0][1:], len(node.column))
    for root, end in zip(node.roots, ends, strict=True):
        # Number the leaves apart, even those that share a value.
        children = node.children[root:end] - root
        is_leaf = node.children[root:end] < 0
        children[is_leaf] = ~np.arange(is_leaf.sum())
        tree = TreesNode(
            link="number",
            column=node.column[root:end],
            threshold=node.threshold[root:end],
            children=children,
            flags=node.flags[root:end],
            masks=node.masks,
            values=np.eye(is_leaf.sum()),
            roots=np.zeros(1, np.int32),
            output=np.zeros(1, np.int32),
            base=np.zeros(is_leaf.sum()),
        )
        by_tree.append(sum_trees(tree, X).sum(axis=0))
    return by_tree


def counts_by_tree(model):
    """The stored counts of a model whose every tree has a split."""
    node = model._to_node()
    node.check()
    first_leaves = node.roots + np.arange(len(node.roots))  # a tree has one more leaf than splits
    return np.split(node.leaf_rows, first_leaves[1:])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("model", "n_classes"),
    [
        (engine.DecisionTreeClassifier(**SETTINGS), 3),
        (engine.DecisionTreeRegressor(min_samples_leaf=4, **SETTINGS), 0),
        (engine.ExtraTreesClassifier(3, **SETTINGS), 2),
        (engine.AdaBoostClassifier(n_estimators=5, **SETTINGS), 2),
        (engine.AdaBoostClassifier(n_estimators=3, algorithm="real", **SETTINGS), 4),
        (engine.GradientBoostingClassifier(n_estimators=2, **SETTINGS), 3),
        (engine.GradientBoostingRegressor(n_estimators=3, max_leaf_nodes=9, **SETTINGS), 0),
    ],
)
def test_the_counts_are_those_of_a_walk_of_the_rows_that_have_weight(model, n_classes, weighted):
    weights = np.arange(ROWS) % 4 * 0.7 if weighted else np.ones(ROWS)
    X, model = fitted(model, n_classes, weights)
    stored = counts_by_tree(model)
    np.testing.assert_equal(stored, walked_counts(model._to_node(), X[weights > 0]))
    assert {counts.sum() for counts in stored} == {np.count_nonzero(weights)}


def test_a_row_that_is_drawn_twice_counts_twice(monkeypatch):
    bag = np.arange(ROWS) ** 2 % ROWS
    monkeypatch.setattr(Draw, "pick", lambda *_: bag)
    X, forest = fitted(engine.RandomForestClassifier(3, **SETTINGS), 2)
    np.testing.assert_equal(counts_by_tree(forest), walked_counts(forest._to_node(), X[bag]))


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (engine.RandomForestClassifier(4, max_samples=0.5, **SETTINGS), ROWS // 2),
        (engine.RandomForestClassifier(4, max_samples=70_000, max_depth=2, **SETTINGS), 70_000),
        (engine.AdaBoostClassifier(n_estimators=4, resample=True, **SETTINGS), ROWS),
    ],
)
def test_the_counts_of_drawn_rows_sum_to_the_draws(model, rows):
    _, model = fitted(model, 2)
    assert {counts.sum() for counts in counts_by_tree(model)} == {rows}


def test_rows_outside_the_subsample_do_not_count():
    model = engine.GradientBoostingRegressor(n_estimators=20, subsample=0.5, **SETTINGS)
    X, model = fitted(model, 0)
    stored = counts_by_tree(model)
    assert np.mean([counts.sum() for counts in stored]) == pytest.approx(ROWS / 2, rel=0.05)
    for counts, of_all_rows in zip(stored, walked_counts(model._to_node(), X), strict=True):
        assert (counts <= of_all_rows).all()


def test_trees_that_are_members_of_a_vote_keep_their_counts():
    _, boosted = fitted(engine.AdaBoostRegressor(n_estimators=3, **SETTINGS), 0)
    _, subspaces = fitted(engine.BaggingRegressor(n_estimators=3, max_features=2), 0)
    trees = [*boosted._to_node().members, *(node.member for node in subspaces._to_node().members)]
    assert [tree.leaf_rows.sum() for tree in trees] == [ROWS] * 6


@pytest.mark.parametrize("kind", [engine.DecisionTreeRegressor, engine.GradientBoostingRegressor])
def test_a_tree_without_splits_has_all_rows_in_its_one_leaf(kind):
    node = kind().fit(np.zeros((7, 1)), np.arange(7))._to_node()
    node.check()
    assert node.leaf_rows.tolist() == [7] * len(node.roots)


def test_small_leaves_take_one_byte_each():
    _, forest = fitted(engine.RandomForestRegressor(3, **SETTINGS), 0)
    assert forest._to_node().leaf_rows.dtype == np.uint8
