import numpy as np

from tests.making import LINEAR, mixed_frame
from tests.ui.driving import cells, choose, settle, train
from workbench.model.intervals.ranges import held_out_intervals
from workbench.ui.panels.use.ranges import RangesPanel


def ranges(window):
    train(window, LINEAR)
    view = RangesPanel(window.trainer)
    view.setParent(window)
    view.show()
    settle(window)
    return view


def test_a_level_gives_its_coverage_and_leads_to_the_list(open_frame, qtbot):
    window = open_frame(mixed_frame(classes=0))
    view = ranges(window)
    assert "9 in 10 true values of 'y'" in view.promise.text()
    choose(window, view.level, 0.8)
    assert window.session.range_level == 0.8
    run = window.trainer.run
    lower, upper = held_out_intervals(run, 0.8).T
    assert cells(view.table)[-1][:2] == [
        "All rows",
        f"{np.mean((lower <= run.y) & (run.y <= upper)):.1%}",
    ]
    view.table.selectRow(4)
    dearest = run.rows[run.result.answer.predictions.argsort()[-40:]]
    assert set(window.session.rows) == set(dearest)
    with qtbot.waitSignal(view.view_requested) as asked:
        view.make_list.click()
    assert asked.args == ["list"]


def test_too_high_a_level_leaves_the_choice_of_another(open_frame):
    window = open_frame(mixed_frame(rows=60, classes=0))
    view = ranges(window)
    choose(window, view.level, 0.99)
    assert "too few held-out rows for a 99% range" in view.promise.text()
    choose(window, view.level, 0.5)
    assert "1 in 2" in view.promise.text()
