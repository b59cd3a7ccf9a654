"""The tree viewer, under the mouse."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, block, mixed_frame
from tests.model.project.released import project_path
from tests.ui.driving import choose, panel, settle, train
from workbench.model.design.design_json import design_from_record
from workbench.model.insight.inside.subject import subject_of
from workbench.model.insight.inside.trees.tree_set import TreeSet
from workbench.ui.panels.registry import has_trees

DEEP_TREE = block("tree", max_depth=None)


def view_of(window, record):
    train(window, record)
    return panel(window, "tree")


def box_of(plot, place):
    return plot.boxes.box_of(place, plot.boxes.grid())


def click(window, plot, point):
    pixel = plot.mapFromScene(plot.box.mapToScene(point))
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
    settle(window)


def test_a_click_selects_a_boxs_rows_and_its_knob_folds_it(window):
    view = view_of(window, TREE)
    plot = view.plot
    place = int(view.tree.shape.children[0, 0])
    condition = view.tree.condition(place)
    passing = condition.passes(window.trainer.run.problem.data.X[:, condition.feature])
    click(window, plot, box_of(plot, place).center())
    assert window.session.rows.tolist() == np.flatnonzero(passing).tolist()
    assert plot.boxes.path == [0, place]
    assert view.tree.phrase(place).text in view.sentence.toPlainText()

    everything = len(plot.boxes.arrangement.places)
    for expected in (1, everything):
        root = box_of(plot, 0)
        click(window, plot, QPointF(root.right() + 5, root.center().y()))
        assert len(plot.boxes.arrangement.places) == expected


def test_a_deep_tree_opens_along_the_selected_rows_path_and_zooms(open_frame):
    window = open_frame(mixed_frame(600, classes=0))
    view = view_of(window, DEEP_TREE)
    plot = view.plot
    tree = view.tree
    row = int(tree.shape.depth[tree.leaf_of_row].argmax())
    folded = len(plot.boxes.arrangement.places)
    view.row_number.setValue(row + 1)
    settle(window)
    assert window.session.rows.tolist() == [row]
    assert plot.boxes.path == tree.shape.path_to(tree.leaf_of(row))
    assert plot.box.rect().contains(box_of(plot, plot.boxes.path[-1]))
    assert plot.boxes.grid().has_text
    assert view.sentence.toPlainText() == tree.row_in_words(row)

    view.row_number.setValue(0)
    assert len(plot.boxes.arrangement.places) == folded

    view.levels.setValue(99)
    assert plot.boxes.arrangement.n_lines == tree.shape.n_leaves
    whole = plot.box.viewRect()
    assert not plot.boxes.grid().has_text
    for _ in range(7):
        plot.zoom.scale(0.5, whole.center())
    assert plot.boxes.grid().has_text
    assert plot.box.viewRect().width() > 1
    plot.zoom.reset()
    assert plot.box.viewRect() == whole


def test_each_round_has_a_tree_for_each_class(open_frame):
    window = open_frame(mixed_frame(classes=3))
    view = view_of(window, block("gradient_boosting", n_estimators=3, early_stopping=False))
    view.step_slider.setValue(2)
    choose(window, view.for_class, 2)
    node = window.trainer.run.model
    assert view.step.value() == 2
    assert view.tree.node.threshold[0] == node.threshold[node.roots[5]]
    assert view.tree.node.output.tolist() == [2]


def test_the_tree_inside_adaboost_shows_every_round(window):
    view = view_of(window, block("adaboost", TREE, n_estimators=4))
    window.session.select_block(window.session.design.root.members[0].uid)
    settle(window)
    assert view.subject.block.kind == "adaboost"
    assert view.step.maximum() == 4


def test_a_bag_that_was_trained_on_another_member_asks_for_training(window):
    train(window, block("bagging", LINEAR, n_estimators=3))
    design = window.session.design
    window.session.edit_design("Remove", design.remove(design.root.members[0].uid))
    view = panel(window, "tree")
    assert view.failure is None
    assert view.message.isVisible()


def test_it_is_saved_as_a_picture_or_as_rules(window, tmp_path):
    view = view_of(window, TREE)
    for name in ("tree.png", "tree.svg", "tree.csv"):
        view.plot.save(tmp_path / name)
        settle(window)
    assert QImage(str(tmp_path / "tree.png")).width() == 1920
    assert view.tree.caption(1).says in (tmp_path / "tree.svg").read_text(encoding="utf-8")
    assert pd.read_csv(tmp_path / "tree.csv")["rows"][0] == 200


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (TREE, True),
        (FOREST, True),
        (ADABOOST, True),
        (block("bagging", LINEAR), False),
        (block("voting", TREE, TREE), False),
    ],
)
def test_it_is_offered_for_blocks_that_grow_trees(record, expected):
    assert has_trees(design_from_record(record).root) is expected


@pytest.mark.parametrize("name", ["numbers", "two-classes", "many-classes"])
def test_the_trees_of_a_released_project_have_their_rows_counted(make_window, name):
    window = make_window()
    window.opening.open_path(project_path(name))
    settle(window)
    run = window.trainer.run
    with_trees = [one for one in run.design.blocks(active_only=True) if has_trees(one)]
    assert with_trees
    for one in with_trees:
        tree = TreeSet(subject_of(run, one.uid)).tree(0)
        assert not tree.counts_are_stored
        assert tree.counts[0] == len(tree.rows_at(0)) > 0
    window.session.select_block(with_trees[0].uid)
    assert panel(window, "tree").tree.counts[0] == tree.counts[0]
