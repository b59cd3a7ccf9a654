import pytest

from tests.making import VOTE
from tests.ui.driving import choose, panel, settle, train
from tests.ui.views.mouse import LEFT, pixel_of


def test_the_chart_follows_the_metric_and_a_click_selects_a_block(window, qtbot):
    run = train(window, VOTE)
    chart = panel(window, "results")
    choose(window, chart.judging.leading, "log_loss")
    plot = chart.plot
    scores = [row.result.scores["log_loss"] for row in run.lines()]
    assert [bar.value for bar in plot.shown] == pytest.approx(scores)

    on_the_name = pixel_of(plot, 0, -2)
    on_the_name.setX(20)
    qtbot.mouseClick(plot.viewport(), LEFT, pos=on_the_name)
    assert window.session.selected == run.members[1].uid


def test_a_distant_baseline_comes_into_view_on_request(window):
    train(window, VOTE)
    chart = panel(window, "results")
    assert chart.plot.box.viewRect().left() > 0.5
    chart.shows_all.click()
    settle(window)
    assert chart.plot.box.viewRect().left() < 0.5
