"""The views of who gets the weight, and what all views share."""

import numpy as np
import pytest

from tests.making import ADABOOST, TREE, block, mixed_frame, planted_frame
from tests.ui.driving import cells, choose, open_csv, panel, settle, train, weights_view
from tests.ui.views.mouse import LEFT, pixel_of
from workbench.ui.panels.weights.panel import Shown


def click_first_bar(qtbot, window, plot):
    qtbot.mouseClick(plot.viewport(), LEFT, pos=pixel_of(plot, 0.02, 0))
    settle(window)


def test_a_wide_table_opens_on_its_groups_and_a_click_selects_one(open_frame, qtbot):
    frame = planted_frame(600)
    window = open_frame(frame)
    (history,) = train(window, block("adaboost", n_estimators=1)).histories.values()
    weights = panel(window, "weights")
    assert weights.shown is Shown.GROUPS
    assert "plan is monthly" in weights.groups.sentence.text()

    click_first_bar(qtbot, window, weights.groups.plot)
    hard = np.flatnonzero((frame.plan == "monthly") & (frame.age > 60))
    assert sorted(window.session.rows) == hard.tolist()
    assert history.weights(1)[window.session.rows[0]] == history.weights(1).max()
    assert "missed in round 1" in weights.arithmetic.text()

    weights.list_selected.click()
    settle(window)
    assert weights.table.view.isVisible()
    assert sorted(weights.table.view.items.order) == hard.tolist()


def test_two_columns_open_on_the_map(open_frame):
    window = open_frame(mixed_frame()[["a", "b", "y"]])
    train(window, ADABOOST)
    assert panel(window, "weights").map.plot.isVisible()


def test_bars_follow_the_round_and_the_column_and_select_their_rows(window, qtbot):
    frame = mixed_frame()
    (history,) = train(window, ADABOOST).histories.values()
    weights = weights_view(window, "COLUMN")
    choose(window, weights.by_column.column, "colour")
    weights.slider.setValue(3)
    settle(window)
    first = weights.by_column.plot.parts[0]
    assert first.of_weight == pytest.approx(history.weights(3)[frame.colour == first.name].sum())
    click_first_bar(qtbot, window, weights.by_column.plot)
    assert sorted(window.session.rows) == np.flatnonzero(frame.colour == first.name).tolist()

    weights_view(window, "TARGET")
    first = weights.by_target.plot.parts[0]
    assert first.of_weight == pytest.approx(history.weights(3)[frame.y == first.name].sum())


@pytest.mark.parametrize("classes", [0, 3])
def test_each_button_can_be_hit_and_gives_a_large_view(open_frame, classes):
    window = open_frame(mixed_frame(classes=classes))
    train(window, ADABOOST)
    weights = panel(window, "weights")
    views = {
        Shown.GROUPS: weights.groups.plot,
        Shown.TARGET: weights.by_target.plot,
        Shown.COLUMN: weights.by_column.plot,
        Shown.MAP: weights.map.plot,
        Shown.ROUNDS: weights.by_round.plot,
        Shown.ROWS: weights.table.view,
    }
    for shown, view in views.items():
        button = weights.buttons[shown]
        assert window.childAt(button.mapTo(window, button.rect().center())) is button
        weights_view(window, shown.name)
        assert [other for other in views.values() if other.isVisible()] == [view]
        assert view.width() >= 560
        assert view.height() >= 340
    assert cells(weights.table.view)


def test_it_follows_the_selected_adaboost_or_the_one_around_the_selected_block(window):
    members = [block("adaboost", n_estimators=4), block("adaboost", TREE, n_estimators=2)]
    first, second = train(window, block("voting", *members)).design.root.members
    window.session.select_block(second.members[0].uid)
    weights = panel(window, "weights")
    assert weights.slider.maximum() == 2
    window.session.select_block(first.uid)
    settle(window)
    assert weights.slider.maximum() == 4
    choose(window, weights.block, second.uid)
    assert weights.slider.maximum() == 2


def test_a_retired_panel_does_not_hear_the_next_tables_selection(window, tmp_path):
    train(window, ADABOOST)
    panel(window, "weights")
    open_csv(window, mixed_frame(60, seed=1), tmp_path / "other.csv")
    window.session.select_rows([1])
    settle(window)
    assert window.errors == []
