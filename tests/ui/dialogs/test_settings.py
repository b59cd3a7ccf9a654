from tests.making import FOREST
from tests.ui.driving import act, cells, choose, panel, settle, train
from workbench.ui.dialogs.help import Help
from workbench.ui.dialogs.settings import CheckBy, HoldOut, Preferences


def test_time_order_and_a_final_test_that_stays_hidden(window):
    choose(window, window.toolbar.check, HoldOut.TIME)
    dialog = window.findChild(CheckBy)
    dialog.hide_test.click()
    dialog.go.click()
    train(window, FOREST)

    results = panel(window, "scores")
    assert "in order of 'day'" in results.method.text()
    assert len(cells(results.table)) == 2
    results.reveal.click()
    settle(window)
    assert "test set" in cells(results.table)[2][0]


def test_preferences_take_effect_when_they_close(window):
    act(window, "preferences")
    dialog = window.findChild(Preferences)
    dialog.scheduler.setText(" tcp://127.0.0.1:8786 ")
    dialog.accept()
    assert window.trainer.scheduler == "tcp://127.0.0.1:8786"


def test_the_guide_opens(window):
    act(window, "help")
    assert window.findChild(Help).isVisible()
