from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tests.making import ADABOOST, LINEAR, VOTE, block, mixed_frame
from tests.ui.driving import design, drop, settle, train, wait_until
from workbench.model.design.design import Place

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def kinds(window):
    return [each.kind for each in window.session.design.blocks()]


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


def test_a_cards_slider_rescores_without_a_fit_as_one_undo_step(window, qtbot):
    before, view = train(window, VOTE), window.designer.view
    line = view.cards.layout.cards[1].track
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
