from tests.making import ADABOOST
from tests.ui.driving import settle, train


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
