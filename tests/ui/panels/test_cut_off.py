import pytest
from PySide6.QtCore import Qt

from tests.making import LINEAR
from tests.ui.driving import act, cells, panel, settle, train
from tests.ui.views.mouse import drag_through, pixel_of


@pytest.mark.parametrize("typed", ["0.275", "0,275"])
def test_a_typed_threshold_is_kept_whole_and_counted(window, qtbot, typed):
    run = train(window, LINEAR)
    cut_off = panel(window, "cut_off")
    box = cut_off.controls.typed
    box.selectAll()
    qtbot.keyClicks(box, typed)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    settle(window)
    assert window.trainer.run.threshold == box.value() == cut_off.plot.in_use.value() == 0.275

    missed = run.rows[(run.result.answer.values[:, 1] < 0.275) & (run.y == 1)]
    assert cells(cut_off.counts)[0][2].split()[0] == str(len(missed))
    cut_off.counts.setCurrentIndex(cut_off.counts.items.index(0, 2))
    assert sorted(window.session.rows) == sorted(missed)


def test_a_drag_across_the_plot_is_one_edit(window, qtbot):
    train(window, LINEAR)
    plot = panel(window, "cut_off").plot
    drag_through(qtbot, plot, [pixel_of(plot, x, 0.7) for x in (0.5, 0.4, 0.3, 0.2)])
    settle(window)
    assert window.session.design.decision.threshold == 0.2
    act(window, "undo")
    assert window.session.design.decision.threshold is None
