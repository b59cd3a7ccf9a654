from tests.making import FOREST
from tests.ui.driving import act, cells, panel, settle, train
from workbench.ui.dialogs.help import Help
from workbench.ui.dialogs.settings import CheckBy


def test_time_order_and_a_final_test_that_stays_hidden(window):
    choose_by = window.toolbar.check
    choose_by.activated.emit([value for value, _ in choose_by.options].index("time"))
    dialog = window.findChild(CheckBy)
    dialog.hide_test.click()
    dialog.go.click()
    train(window, FOREST)
    results = panel(window, "results")
    assert "in order of 'day'" in results.method.text() and len(cells(results.table)) == 2
    results.reveal.click()
    settle(window)
    assert "test set" in cells(results.table)[2][0]
    act(window, "help")
    assert window.findChild(Help).isVisible()
