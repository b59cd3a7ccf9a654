"""The trees on show add up to the engine's own answers, and hold the rows that they claim."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, block, mixed_frame, train
from workbench.model.insight.inside.subject import subject_of
from workbench.model.insight.inside.trees.files import write_places
from workbench.model.insight.inside.trees.tree_set import TreeSet
from workbench.runtime.answer import softmax

BOOSTING = block("gradient_boosting", n_estimators=4, early_stopping=False)
SUBSPACES = block("bagging", n_estimators=4, max_features=0.5, rule="soft")


def trees_of(record, classes, frame=None, **setup):
    frame = mixed_frame(classes=classes) if frame is None else frame
    return TreeSet(subject_of(train(frame, record, folds=1, **setup)))


def answers_by_step(trees, output=0):
    """Steps × rows × values."""
    shown = [trees.tree(step, output) for step in range(trees.n_steps)]
    return np.array([tree.values[tree.leaf_of_row] for tree in shown])


def engine_answer(trees):
    return trees.subject.answer(trees.subject.problem.data.X).values


@pytest.mark.parametrize(
    ("record", "classes"),
    [(TREE, 0), (TREE, 3), (FOREST, 0), (FOREST, 2), (SUBSPACES, 3)],
)
def test_the_mean_of_the_trees_is_the_answer(record, classes):
    trees = trees_of(record, classes)
    assert answers_by_step(trees).mean(axis=0) == pytest.approx(engine_answer(trees))


@pytest.mark.parametrize("kind", ["gradient_boosting", "xgboost", "lightgbm", "catboost"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_boosters_steps_add_up_to_its_answer(kind, classes):
    if kind != "gradient_boosting":
        pytest.importorskip(kind)
    trees = trees_of(block(kind, n_estimators=3), classes)
    outputs = range(len(trees.classes_with_trees) or 1)
    steps = np.hstack([answers_by_step(trees, output).sum(axis=0) for output in outputs])
    base = trees.subject.node.base
    if classes == 0:
        total = base + steps
    elif classes == 2:
        total = softmax(np.column_stack([np.zeros(len(steps)), base + steps[:, 1]]))
    else:
        total = softmax(base + steps)
    assert total == pytest.approx(engine_answer(trees))


def test_adaboosts_rounds_add_up_to_its_answer():
    trees = trees_of(ADABOOST, 2)
    assert softmax(answers_by_step(trees).sum(axis=0)) == pytest.approx(engine_answer(trees))


def test_adaboost_for_numbers_shows_each_rounds_own_answer():
    trees = trees_of(block("adaboost", n_estimators=3), 0)
    subject = trees.subject
    last = subject.answer_by(subject.node.members[2], subject.problem.data.X)
    assert answers_by_step(trees)[2] == pytest.approx(last.values)


def test_every_box_holds_the_rows_that_pass_its_conditions_and_answers_their_shares():
    trees = trees_of(block("tree", max_depth=None), 3, hide_test=True)
    tree = trees.tree(0)
    data = trees.subject.problem.data
    assert tree.counts[0] == tree.is_training.sum() < len(data.y)
    for place in range(len(tree.counts)):
        passing = tree.is_training.copy()
        for condition in tree.conditions_to(place):
            passing &= condition.passes(data.X[:, condition.feature])
        assert tree.rows_at(place).tolist() == tree.table_rows[passing].tolist()
        assert tree.counts[place] == passing.sum()
        shares = np.bincount(data.y[passing], minlength=3) / passing.sum()
        assert tree.values[place] == pytest.approx(shares)


def test_a_tree_stored_without_counts_has_the_training_rows_counted():
    trees = trees_of(TREE, 2)
    bare = replace(trees.subject, node=replace(trees.subject.node, leaf_rows=None))
    recounted = TreeSet(bare).tree(0)
    assert not recounted.counts_are_stored
    assert recounted.counts.tolist() == trees.tree(0).counts.tolist()


def test_a_rows_path_is_told_in_the_tables_words():
    frame = pd.DataFrame({"plan": ["monthly", "yearly"] * 40, "tenure": np.arange(80) // 2})
    leaves = (frame["plan"] == "monthly") & (frame["tenure"] <= 16)
    frame["y"] = np.where(leaves, "left", "stayed")
    tree = trees_of(TREE, 2, frame, excluded=(5,), roles={"tenure": "input"}).tree(0)
    told = tree.row_in_words(2)
    assert told.startswith("Row 3")
    for words in ("100% left", "tenure is 16 or less", "plan is monthly"):
        assert words in told
    assert tree.caption(tree.leaf_of(2)).rows == 17
    assert tree.leaf_of(5) is None


def test_a_stacks_final_tree_asks_about_the_members():
    run = train(mixed_frame(), block("stacking", LINEAR, FOREST, final=TREE), folds=1)
    trees = TreeSet(subject_of(run).final)
    assert answers_by_step(trees)[0] == pytest.approx(engine_answer(trees))
    assert "chance of yes" in trees.tree(0).caption(1).subject


def test_bags_that_missed_a_class_keep_the_names_of_the_others():
    frame = mixed_frame(60)
    frame.loc[:1, "y"] = "a rare one"
    weighted_tree = block("tree", max_depth=2, class_weight="balanced")
    record = block("bagging", weighted_tree, n_estimators=30, max_samples=0.05, rule="soft")
    trees = trees_of(record, 3, frame)
    assert answers_by_step(trees).mean(axis=0) == pytest.approx(engine_answer(trees))


def test_unfolded_boxes_never_share_a_spot():
    shape = trees_of(block("tree", max_depth=None), 0).tree(0).shape
    for levels in (1, 3, 99):
        arrangement = shape.arranged(shape.top_splits(levels))
        assert len(arrangement.places) == (shape.depth <= levels).sum()
        assert arrangement.n_lines == (len(arrangement.places) + 1) // 2
        for depth in range(1, arrangement.n_levels):
            assert (np.diff(np.sort(arrangement.line[shape.depth == depth])) >= 1).all()


def test_boxes_are_saved_as_rules(tmp_path):
    tree = trees_of(TREE, 2).tree(0)
    write_places(tmp_path / "tree.csv", tree, np.arange(len(tree.counts)))
    saved = pd.read_csv(tmp_path / "tree.csv")
    assert saved["rows"][saved["kind"] == "leaf"].sum() == 200
    assert saved["where"][1] == tree.phrase(1).full_text
