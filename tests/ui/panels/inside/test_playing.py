"""The players of bags and of rounds."""

import numpy as np
import pytest

from tests.making import LINEAR, block, mixed_frame
from tests.model.project.released import project_path
from tests.ui.driving import cells, choose, panel, settle, train, wait_until
from workbench.model.insight.inside.playing.bags import NOT_RECORDED
from workbench.ui.panels.inside.playing.panel import Large

FOREST = block("random_forest", n_estimators=6)
BOOSTING = block("gradient_boosting", n_estimators=6, early_stopping=False)


def go_to(window, player, number):
    player.slider.setValue(number)
    settle(window)
    assert player.frame.step.number == number


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_both_players_follow_the_selected_block(open_frame, classes):
    window = open_frame(mixed_frame(classes=classes))
    run = train(window, block("voting", FOREST, BOOSTING))
    for member, name, first in zip(run.root.members, ("bags", "rounds"), (1, 0), strict=True):
        window.session.select_block(member.uid)
        player = panel(window, name)
        assert (player.slider.minimum(), player.slider.value()) == (first, 6)
        expected = player.subject.answer(player.stage.plane.X)
        np.testing.assert_allclose(player.frame.step.so_far.values, expected.values)
        for large in player.offers:
            player.large_choice.choose(large)
            go_to(window, player, first)
            go_to(window, player, 3)
            player.grab()
        choose(window, player.up, "colour")
        assert player.frame.step.number == 3
        assert player.small.stage.plane.columns[1] == "colour"
        assert player.failure is None


def test_the_rows_out_of_bag_can_be_selected(window):
    run = train(window, FOREST)
    bags = panel(window, "bags")
    go_to(window, bags, 2)
    bags.select.menu().actions()[2].trigger()
    settle(window)
    left_out = np.flatnonzero(run.draws[run.root.uid].counts(1, 200) == 0)
    np.testing.assert_array_equal(np.sort(bags.selected_rows()), left_out)
    np.testing.assert_array_equal(bags.large.dots.ringed, left_out)


def test_a_bag_lists_the_columns_that_it_drew(open_frame):
    window = open_frame(mixed_frame().drop(columns="day"))
    run = train(window, block("bagging", LINEAR, n_estimators=3, max_features=1))
    bags = panel(window, "bags")
    bags.large_choice.choose(Large.COLUMNS)
    settle(window)
    drawn = [name for name, says in cells(bags.columns) if says == "yes"]
    assert drawn == [run.problem.input_names[run.model.members[2].columns[0]]]


def test_playing_runs_from_the_start_to_the_end(window, monkeypatch):
    monkeypatch.setattr("workbench.ui.views.player.SLOWEST_MS", 1)
    train(window, BOOSTING)
    rounds = panel(window, "rounds")
    rounds.player.button.click()
    assert rounds.slider.value() == 0
    wait_until(lambda: rounds.slider.value() == 6)
    rounds.player.pause()
    rounds.curve.clicked(2.2, 0.0)
    settle(window)
    assert rounds.frame.step.number == 2
    assert rounds.large.picture is rounds.frame.so_far
    assert rounds.small.picture is rounds.frame.own


def test_a_project_of_format_1_plays_without_its_draws(make_window):
    window = make_window()
    window.opening.open_path(project_path("two-classes"))
    settle(window)
    run = window.trainer.run
    forest = next(part for part in run.root.walk() if part.spec.group == "Bagging")
    window.session.select_block(forest.uid)
    bags = panel(window, "bags")
    assert bags.words.text() == NOT_RECORDED
    assert not bags.select.isEnabled()
    expected = bags.subject.answer(bags.stage.plane.X)
    np.testing.assert_allclose(bags.frame.step.so_far.values, expected.values)
