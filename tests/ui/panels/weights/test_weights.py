import numpy as np
import pytest

from tests.making import ADABOOST, block
from tests.ui.driving import (
    act,
    cells,
    choose,
    design,
    panel,
    settle,
    train,
    wait_until,
    weights_view,
)
from tests.ui.views.mouse import lasso, lasso_everything
from workbench.model.insight.weights.listing import Listed

ENDLESS = block("adaboost", n_estimators=20_000)
PLANTED_WRONG_LABELS = 8  # in the moons sample


@pytest.fixture
def moons(make_window):
    window = make_window()
    window.welcome.samples["moons"].click()
    settle(window)
    train(window)
    return window


def test_scrubbing_shows_that_round(moons):
    (history,) = moons.trainer.run.histories.values()
    weights = panel(moons, "weights")
    weights.slider.setValue(37)
    settle(moons)
    assert weights.round.text() == "Round 37 of 100"
    assert weights.map.plot.regions.isVisible()
    weights_view(moons, "ROWS")
    assert cells(weights.table.view)[0][0] == str(history.weights(37).argmax() + 1)
    assert "→" in weights.words.text()


def test_playing_runs_from_the_start_to_the_last_round(window, monkeypatch):
    monkeypatch.setattr("workbench.ui.views.player.SLOWEST_MS", 1)
    train(window, ADABOOST)
    weights = panel(window, "weights")
    rounds = []
    weights.slider.valueChanged.connect(rounds.append)
    weights.player.button.click()
    wait_until(lambda: len(rounds) == 13)
    assert rounds == list(range(13))


def test_a_lasso_selects_its_rows_in_every_panel(moons, qtbot):
    corners = [(-1.3, 0.7), (-1.3, 0.71), (2.3, 0.7), (2.3, 1.4), (-1.3, 1.4), (-1.3, 0.75)]
    lasso(qtbot, panel(moons, "weights").map.plot, corners)
    settle(moons)
    above = (moons.trainer.run.problem.data.X[:, 1] > 0.7).sum()
    assert len(moons.session.rows) == pytest.approx(above, abs=5)
    marked = np.flatnonzero(panel(moons, "data").rows.items.marked)
    assert marked.tolist() == sorted(moons.session.rows)


def test_a_lasso_traces_and_explains_the_heaviest_rows(window, qtbot):
    (history,) = train(window, ADABOOST).histories.values()
    weights = weights_view(window, "MAP")
    lasso_everything(qtbot, weights.map.plot)
    settle(window)
    weights_view(window, "ROUNDS")
    assert len(window.session.rows) == 200
    final = history.weights(len(history))
    traced = [path.row for path in weights.by_round.paths]
    assert final[traced].tolist() == sorted(final, reverse=True)[:4]
    assert weights.arithmetic.text().startswith(f"Row {traced[0] + 1},")
    explained = int(panel(window, "explain").one_row.number.value()) - 1
    assert final[explained] == final.max()


def test_correcting_the_wrong_labels_raises_the_score_and_can_be_undone(moons):
    first = moons.trainer.run
    weights = weights_view(moons, "ROWS")
    choose(moons, weights.table.filter, Listed.WRONG)
    weights.table.view.selectAll()
    settle(moons)
    assert len(moons.session.rows) == PLANTED_WRONG_LABELS
    assert "× " in weights.arithmetic.text()

    labels = weights.table.editor.labels
    labels.aboutToShow.emit()
    labels.actions()[0].trigger()
    corrected = train(moons)
    assert f"{PLANTED_WRONG_LABELS} relabelled" in " ".join(corrected.all_notices)
    assert corrected.result.scores["accuracy"] > first.result.scores["accuracy"]
    act(moons, "undo")
    assert moons.trainer.run is first


def test_weights_and_curves_fill_live_and_stop_and_keep_keeps_them(window):
    design(window, ENDLESS)
    window.trainer.train()
    panels = window.tabs.panels
    wait_until(lambda: "training" in panels and panels["training"].errors.series)
    weights = window.tabs.show_panel("weights")
    wait_until(lambda: weights.frame is not None and weights.frame.rounds > 0)
    assert window.trainer.live is not None
    act(window, "keep")
    assert not window.trainer.run.complete
    assert 0 < weights.slider.maximum() < 20_000


def test_stopping_a_training_brings_back_the_earlier_suspects_without_judging_again(window):
    train(window, block("adaboost", n_estimators=5))
    table = panel(window, "weights").table
    suspects = table.suspects
    assert suspects is not None
    design(window, ENDLESS)
    window.trainer.train()
    window.tabs.show_panel("weights")
    wait_until(lambda: table.suspects is None)
    window.trainer.stop()
    settle(window)
    assert table.suspects is suspects
