from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tests.making import ADABOOST, FOREST, LINEAR, TREE, VOTE, block, mixed_frame
from tests.ui.driving import design, drop, kinds, send_drop, settle, train, wait_until
from workbench.model.design.design import Place
from workbench.ui.designer.dragging import mime_for

Key = Qt.Key
CTRL = Qt.KeyboardModifier.ControlModifier
LEFT_BUTTON = Qt.MouseButton.LeftButton


def test_drop_move_remove_undo_and_redo(window):
    drop(window, "voting")
    vote = Place(window.session.design.root.uid)
    for kind in ("linear", "adaboost", "tree"):
        drop(window, kind, vote)
    _, adaboost, tree = window.session.design.root.members

    drop(window, tree.uid, Place(adaboost.uid))
    assert window.session.design.find(adaboost.uid).members == (tree,)

    window.designer.commands.remove()
    assert kinds(window) == ["voting", "linear", "adaboost"]

    for name in ("undo", "undo", "redo"):
        window.menus.actions[name].trigger()
    assert window.session.design.parent(tree.uid).uid == adaboost.uid


def test_slots_light_up_and_a_refused_drop_says_why(open_frame):
    window = open_frame(mixed_frame(classes=0))
    design(window, block("voting", LINEAR, ADABOOST))
    vote = Place(window.session.design.root.uid)

    drop(window, "tree", vote, finish=False)
    assert len(window.designer.view.cards.open_places) == 2

    drop(window, "naive_bayes", vote)
    assert "only predict classes" in window.verdict.sentence.text()
    assert kinds(window) == ["voting", "linear", "adaboost"]


def test_the_keyboard_alone(window, qtbot):
    view = window.designer.view

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        window.activateWindow()
        view.setFocus()
        wait_until(view.hasFocus)
        qtbot.keyClick(view, key, modifier)

    def type_into_picker(text, last_key):
        press(text[0])  # which opens it
        search = QApplication.activePopupWidget().search
        qtbot.keyClicks(search, text[1:])
        qtbot.keyClick(search, last_key)

    for text in ("vot", "logis", "forest"):
        type_into_picker(text, Key.Key_Return)
    press(Key.Key_Up, CTRL)
    assert kinds(window) == ["voting", "random_forest", "linear"]

    press(Key.Key_C, CTRL)
    press(Key.Key_V, CTRL)
    press(Key.Key_Space)  # switches the copy off
    press(Key.Key_Down)
    press(Key.Key_D, CTRL)
    press(Key.Key_Delete)  # removes the duplicate
    members = window.session.design.root.members
    assert [member.kind for member in members] == ["random_forest", "random_forest", "linear"]
    assert [member.enabled for member in members] == [True, False, True]

    type_into_picker("t", Key.Key_Escape)
    assert QApplication.activePopupWidget() is None
    assert window.session.design.root.members == members


def test_a_cards_slider_rescores_without_a_fit_as_one_undo_step(window, qtbot):
    first_run = train(window, VOTE)
    view = window.designer.view
    first_member = view.cards.layout.cards[1]
    start = view.mapFromScene(first_member.slider.track.center())
    past_the_end = start + QPoint(400, 0)

    qtbot.mousePress(view.viewport(), LEFT_BUTTON, pos=start)
    for point in (start + QPoint(10, 0), start + QPoint(25, 0), past_the_end):
        qtbot.mouseMove(view.viewport(), point)
    qtbot.mouseRelease(view.viewport(), LEFT_BUTTON, pos=past_the_end)
    settle(window)
    assert window.trainer.matches
    assert window.trainer.run.fits_made == 0
    assert window.trainer.run.model.weights.tolist() == [2, 1, 1]

    window.menus.actions["undo"].trigger()
    assert window.trainer.run is first_run


def test_twelve_blocks_show_at_once(window):
    stack = block("stacking", TREE, block("knn"), final=LINEAR)
    boosted = block("adaboost", TREE)
    design(window, block("voting", LINEAR, boosted, FOREST, stack, block("bagging", TREE), TREE))
    view = window.designer.view
    assert len(view.cards.layout.cards) == 12
    assert view.verticalScrollBar().maximum() == 0
    assert view.horizontalScrollBar().maximum() == 0

    window.designer.details.click()
    settle(window)
    assert view.cards.layout.cards[1].slider.number is not None
    assert view.verticalScrollBar().maximum() > 0
    assert view.horizontalScrollBar().maximum() == 0


def test_an_arrow_folds_a_card_and_selecting_what_it_hides_unfolds_it(window, qtbot):
    design(window, block("voting", block("adaboost", TREE), LINEAR))
    view = window.designer.view
    _, adaboost, tree, _ = view.cards.layout.cards
    arrow = view.mapFromScene(adaboost.fold_spot.center())
    qtbot.mouseClick(view.viewport(), LEFT_BUTTON, pos=arrow)
    assert view.cards.layout.card(tree.block.uid) is None

    window.session.select_block(tree.block.uid)
    assert view.cards.layout.card(tree.block.uid) is not None
    assert "Decision tree" in view.accessibleDescription()


def test_left_and_right_walk_the_design_as_a_tree(window, qtbot):
    design(window, block("voting", block("adaboost", TREE), LINEAR))
    view = window.designer.view

    def after(key):
        qtbot.keyClick(view, key)
        return window.session.block.kind, len(view.cards.layout.cards)

    assert after(Key.Key_Right) == ("adaboost", 4)
    assert after(Key.Key_Left) == ("adaboost", 3)
    assert after(Key.Key_Down) == ("linear", 3)
    assert after(Key.Key_Up) == ("adaboost", 3)
    assert after(Key.Key_Right) == ("adaboost", 4)
    assert after(Key.Key_Right) == ("tree", 4)
    assert after(Key.Key_Left) == ("adaboost", 4)


def test_a_drag_that_hovers_at_the_edge_scrolls_to_the_end(window):
    design(window, block("voting", *[TREE] * 20))
    view = window.designer.view
    bar = view.verticalScrollBar()
    assert bar.value() < bar.maximum()
    send_drop(view.viewport(), mime_for("tree"), view.viewport().rect().bottomLeft(), finish=False)
    wait_until(lambda: bar.value() == bar.maximum())
