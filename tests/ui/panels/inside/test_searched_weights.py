"""Weights that a search chose are called so until the user moves one."""

import pytest

from tests.making import FOREST, LINEAR, block
from tests.ui.driving import cells, panel, settle, train
from workbench.model.design.blocks.combining import SEARCHED_WEIGHTS, WEIGHTS
from workbench.model.design.design_json import design_from_record, design_record
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.report.report import report_html
from workbench.ui.widgets.number_box import NumberBox

WEIGHTED = block("voting", LINEAR, FOREST, weights=[1.0, 0.333])
BUILT = WEIGHTED | {"searched": True}


def assert_weights_are_called(window, words):
    root = window.session.design.root
    window.session.select_block(root.uid)
    texts = {
        "card": root.summary(window.session.task),
        "inspector": window.inspector.editors["weights"].currentText(),
        "runs": cells(panel(window, "runs").table)[0][1],
        "report": report_html(window.trainer.run),
    }
    assert [place for place, text in texts.items() if words.lower() not in text.lower()] == []


def move_by_slider(window):
    second = window.session.design.root.members[1]
    panel(window, "combine").weights.members[second.uid].slider.setValue(20)


def move_in_inspector(window):
    boxes = window.inspector.findChildren(NumberBox)
    next(box for box in boxes if box.value() == 0.333).setValue(0.2)


@pytest.mark.parametrize("move", [move_by_slider, move_in_inspector])
def test_moving_a_weight_makes_them_the_users(window, tmp_path, move):
    train(window, BUILT)
    assert_weights_are_called(window, SEARCHED_WEIGHTS)
    assert design_record(window.session.design)["params"] == {"weights": [1.0, 0.333]}

    move(window)
    settle(window)
    assert_weights_are_called(window, WEIGHTS["manual"])
    save_project(Project(window.session.document), tmp_path / "p.ewb")
    assert not open_project(tmp_path / "p.ewb").document.design.root.weights_searched

    window.session.undo_stack.undo()
    assert window.session.design.root.weights_searched


def test_tuning_a_member_does_not_claim_the_users_weights():
    own = design_from_record(WEIGHTED)
    tuned = own.tuned(own.root.members[1].uid, {"n_estimators": 20})
    assert tuned.searched
    assert not tuned.root.weights_searched
