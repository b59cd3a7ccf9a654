from tests.making import FOREST, LINEAR
from tests.ui.driving import cells, panel, settle, train


def test_runs_are_named_and_restored(window):
    first = train(window, LINEAR)
    train(window, FOREST)
    runs = panel(window, "runs")
    runs.table.setCurrentIndex(runs.table.items.index(1, 0))
    runs.table.items.setData(runs.table.currentIndex(), "Plain")
    settle(window)
    runs.restore.click()
    assert window.trainer.run is first
    assert window.session.design == first.design
    assert cells(runs.table)[1][0] == "Plain"
