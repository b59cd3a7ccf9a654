import pytest

from tests.making import block, mixed_frame
from tests.ui.driving import act, cells, choose, design, settle, train
from workbench.model.project.project import open_project
from workbench.ui.panels.use.probabilities import AWAITS_TRAINING, ProbabilitiesPanel

FULL_TREE = block("tree")


def probabilities(window):
    view = ProbabilitiesPanel(window.trainer)
    view.setParent(window)
    view.show()
    settle(window)
    return view


def test_the_tick_trains_is_saved_and_is_undone(open_frame, answers, tmp_path):
    window = open_frame(mixed_frame(rows=600))
    train(window, FULL_TREE)
    view = probabilities(window)
    assert "are off" in view.verdict.text()
    view.calibrate.click()
    settle(window)
    assert window.trainer.matches
    assert view.verdict.text().startswith("Calibrated, the probabilities mean what they say")
    assert {"before", "calibrated"} < {series.name for series in view.plot.series}

    answers.append(tmp_path / "p.ewb")
    act(window, "save")
    saved = open_project(tmp_path / "p.ewb")
    assert saved.document.design.decision.calibrated
    assert saved.run.result.as_learned.values.max() == 1
    assert saved.run.result.answer.values.max() < 1

    act(window, "undo")
    assert not view.calibrate.isChecked()
    assert "are off" in view.verdict.text()


def test_with_other_edits_waiting_it_asks_for_train(window):
    train(window, FULL_TREE)
    view = probabilities(window)
    design(window, block("linear"))
    view.calibrate.click()
    settle(window)
    assert view.state.text() == AWAITS_TRAINING


def test_any_class_can_be_checked_and_a_bin_selects_its_rows(open_frame):
    window = open_frame(mixed_frame(classes=4))
    train(window, block("linear"))
    view = probabilities(window)
    choose(window, view.shown_class, "c")
    view.table.selectRow(5)
    rows = window.session.rows
    line = cells(view.table)[5]
    assert len(rows) == int(line[3])
    share = (mixed_frame(classes=4).y[rows] == "c").mean()
    assert float(line[1].rstrip("%")) == pytest.approx(100 * share, abs=0.5)
