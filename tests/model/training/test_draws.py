"""A run's record of its bags gives the very rows that its trees learned from."""

from dataclasses import replace

import numpy as np
import pytest

from tests.making import LINEAR, block, mixed_frame, train
from workbench.engine.trees.layout import trees_between
from workbench.engine.trees.walk import sum_trees
from workbench.model.project.project import Project, open_project, save_project
from workbench.runtime.nodes.trees import TreesNode

BAGS = 3
FOREST = block("random_forest", n_estimators=BAGS)


def rows_by_leaf(tree, X, counts):
    is_leaf = tree.children < 0
    children = tree.children.copy()
    children[is_leaf] = ~np.arange(is_leaf.sum(), dtype=np.int32)
    marks = np.eye(is_leaf.sum())
    return counts @ sum_trees(replace(tree, children=children, values=marks, base=0 * marks[0]), X)


@pytest.mark.parametrize(
    ("design", "setup"),
    [
        (FOREST, {}),
        (FOREST, {"hide_test": True, "excluded": (0, 5)}),
        (FOREST, {"group": "day"}),
        (block("random_forest", n_estimators=BAGS, class_weight="balanced"), {}),
        (block("extra_trees", n_estimators=BAGS, max_samples=0.5), {}),
        (block("voting", LINEAR, FOREST), {}),
        (block("bagging", FOREST, n_estimators=2), {}),
        (block("adaboost", FOREST, n_estimators=2), {}),
        (block("adaboost", FOREST, n_estimators=2, resample=True), {}),
    ],
)
def test_the_draws_fill_each_leaf_as_the_engine_counted(design, setup):
    frame = mixed_frame(150, classes=4).replace({"y": {"b": "a", "c": "a"}})
    run = train(frame, design, folds=2, **setup)
    X = run.problem.data.X
    forest = next(node for node in run.model.walk() if isinstance(node, TreesNode))
    uid = next(part.uid for part in run.root.walk() if part.kind.endswith(("forest", "trees")))
    for bag in range(BAGS):
        tree = trees_between(forest, bag, bag + 1)
        counts = run.draws[uid].counts(bag, len(X))
        np.testing.assert_array_equal(rows_by_leaf(tree, X, counts), tree.leaf_rows)


def test_a_project_keeps_the_draws_and_the_kept_rounds(tmp_path):
    boosting = block("gradient_boosting", n_estimators=40, n_iter_no_change=2, learning_rate=0.9)
    balanced = block("random_forest", n_estimators=BAGS, class_weight="balanced")
    run = train(mixed_frame(), block("voting", balanced, boosting), folds=3)
    forest_uid, boosting_uid = (member.uid for member in run.root.members)
    save_project(Project.of_run(run), tmp_path / "p.ewb")
    reopened = open_project(tmp_path / "p.ewb").run

    assert len(run.kept_rounds[boosting_uid]) == 3
    assert reopened.kept_rounds == run.kept_rounds
    draws = reopened.draws[forest_uid]
    np.testing.assert_array_equal(draws.counts(2, 200), run.draws[forest_uid].counts(2, 200))
    assert draws.is_repeatable
    assert not replace(draws, seed=draws.seed + 1).is_repeatable
