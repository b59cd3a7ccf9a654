from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tests.making import ADABOOST, FOREST, LINEAR, TREE, VOTE, block, mixed_frame
from tests.ui.driving import design, drop, settle, train, wait_until
from workbench.model.design.design import Place
from workbench.model.design.design_json import design_from_record
from workbench.ui.designer.cards import track
from workbench.ui.designer.layout import arrange

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def kinds(window):
    return [each.kind for each in window.session.design.blocks()]


@pytest.mark.parametrize("width", [0, 900, 3000])
def test_cards_nest_and_never_overlap(width):
    record = block(
        "voting",
        *[LINEAR] * 5,
        block("stacking", block("bagging", block("adaboost", TREE)), FOREST, final=VOTE),
    )
    cards = arrange(design_from_record(record).root, width, 300).cards
    for first, second in combinations(cards, 2):
        inside = any(each is second.block for each in first.block.walk())
        assert (
            first.rect.contains(second.rect) if inside else not first.rect.intersects(second.rect)
        )


def test_drop_move_remove_undo_and_redo(window):
    drop(window, "voting")
    vote = Place(window.session.design.root.uid)
    for kind in ("linear", "adaboost", "tree"):
        drop(window, kind, vote)
    _, ada, tree = window.session.design.root.members
    drop(window, tree.uid, Place(ada.uid))
    assert window.session.design.find(ada.uid).members == (tree,)
    window.designer.commands.remove()
    assert kinds(window) == ["voting", "linear", "adaboost"]
    for name in ("undo", "undo", "redo"):
        window.menus.actions[name].trigger()
    assert window.session.design.parent(tree.uid).uid == ada.uid


def test_slots_light_up_and_a_refused_drop_says_why(open_frame):
    window = open_frame(mixed_frame(classes=0))
    design(window, block("voting", LINEAR, ADABOOST))
    vote = Place(window.session.design.root.uid)
    drop(window, "tree", vote, finish=False)
    assert len(window.designer.view.cards.open_places) == 2
    drop(window, "naive_bayes", vote)
    assert "only predict classes" in window.designer.verdict.text() and len(kinds(window)) == 3


def test_the_keyboard_alone(window, qtbot):
    view = window.designer.view

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        window.activateWindow()
        view.setFocus()
        wait_until(view.hasFocus)
        qtbot.keyClick(view, key, modifier)

    for typed in ("vot", "logis", "forest"):
        press(typed[0])
        search = QApplication.activePopupWidget().search
        qtbot.keyClicks(search, typed[1:])
        qtbot.keyClick(search, Key.Key_Return)
    press(Key.Key_Left, CTRL)
    assert kinds(window) == ["voting", "random_forest", "linear"]
    press(Key.Key_C, CTRL)
    press(Key.Key_V, CTRL)
    press(Key.Key_Space)
    press(Key.Key_Right)
    press(Key.Key_D, CTRL)
    press(Key.Key_Delete)
    assert [(m.kind, m.enabled) for m in window.session.design.root.members] == [
        ("random_forest", True),
        ("random_forest", False),
        ("linear", True),
    ]
    press("t")
    qtbot.keyClick(QApplication.activePopupWidget().search, Key.Key_Escape)
    assert QApplication.activePopupWidget() is None and len(kinds(window)) == 4


def test_wrap_rename_and_collapse(window):
    design(window, TREE)
    commands = window.designer.commands
    commands.rename("<b>mine</b>")
    commands.wrap("adaboost")
    commands.collapse()
    assert (
        kinds(window) == ["adaboost", "tree"] and len(window.designer.view.cards.layout.cards) == 1
    )
    assert window.session.design.root.members[0].name == "<b>mine</b>"


def test_an_ensemble_changes_kind_and_keeps_its_members(window):
    design(window, VOTE)
    members = window.session.design.root.members
    window.designer.change_to.actions()[1].trigger()
    assert (window.session.design.root.kind, window.session.design.root.members) == (
        "experts",
        members,
    )


def test_the_inspector_edits_and_results_go_out_of_date_until_undone(window, qtbot):
    run = train(window, ADABOOST)
    box = window.inspector.editors["learning_rate"]
    box.selectAll()
    qtbot.keyClicks(box, "0,25\r")
    settle(window)
    assert window.session.design.root.params["learning_rate"] == 0.25
    assert (
        window.trainer.stale
        and "out of date" in window.designer.verdict.text()
        and "6 fits" in window.designer.cost.text()
    )
    window.menus.actions["undo"].trigger()
    settle(window)
    assert window.trainer.run is run and not window.trainer.stale and box.value() == 1


def test_a_cards_slider_rescores_without_a_fit_as_one_undo_step(window, qtbot):
    before, view = train(window, VOTE), window.designer.view
    line = track(view.cards.layout.cards[1])
    start = view.mapFromScene(line.center())
    qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for step in (10, 25, 400):
        qtbot.mouseMove(view.viewport(), start + QPoint(step, 0))
    qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(400, 0))
    settle(window)
    run = window.trainer.run
    assert window.trainer.matches and run.fits_made == 0 and run.model.weights.tolist() == [2, 1, 1]
    window.menus.actions["undo"].trigger()
    assert window.trainer.run is before


def test_editing_during_training_is_safe_and_stop_frees_the_window(window):
    design(window, VOTE)
    window.trainer.train()
    window.session.edit_design(
        "Add", window.session.design.add(design_from_record(TREE).root, Place())
    )
    settle(window)
    earlier = window.trainer.run
    assert len(earlier.members) == 3 and window.trainer.stale and window.trainer.fits_needed == 6
    design(window, block("adaboost", n_estimators=20_000))
    window.trainer.train()
    wait_until(lambda: window.trainer.live.lines)
    window.toolbar.buttons["stop"].click()
    assert (
        window.trainer.live is None
        and window.toolbar.buttons["train"].isEnabled()
        and window.trainer.run is earlier
    )
