from pathlib import Path

import pytest

from tests.benchmarks.drift import scored_frame
from tests.making import LINEAR, mixed_frame
from tests.model.scoring.states import taking_rows_as_new
from tests.ui.driving import cells, settle, train
from workbench.controller.scored_file import ScoredFile
from workbench.model.export.export import model_state
from workbench.ui.panels.use.drift import DriftPanel

NEW = mixed_frame(300, seed=1)


@pytest.fixture
def view(window):
    view = DriftPanel(window.trainer)
    yield view
    view.retire()


def show(window, view, state, frame):
    scored = scored_frame(state, frame)
    window.session.show_scored(ScoredFile(scored=scored, run=None, model_source=Path("m.pkl")))
    settle(window)
    view.refresh()


def test_without_a_file_it_offers_to_score_one(window, view):
    view.refresh()
    assert view.message.text().startswith("Train a model")
    train(window, LINEAR)
    view.refresh()
    assert view.currentWidget() is view.invitation
    requests = []
    view.scoring_requested.connect(lambda: requests.append(True))
    view.score_first.click()
    assert requests == [True]


def test_the_flagged_column_is_first_and_drawn_before_and_after(window, view):
    train(window, LINEAR)
    show(window, view, model_state(window.trainer.run), NEW.assign(b=NEW.b + 2))
    assert view.verdict.text().startswith("1 of 4 inputs differs from training: 'b'.")
    listed = [line[:2] for line in cells(view.table)]
    assert listed[0] == ["b", "Differs"]
    assert view.says.text().startswith("'b' is higher")

    view.table.selectRow(listed.index(["colour", "Alike"]))
    drawn = {band.name: band.after for band in view.plot.bands}
    assert drawn == pytest.approx(NEW.colour.value_counts(normalize=True).to_dict())


def test_an_older_export_says_why_there_is_nothing(window, view):
    train(window, LINEAR)
    show(window, view, taking_rows_as_new(model_state(window.trainer.run)), NEW)
    assert view.message.text().startswith("m.pkl was exported before")
