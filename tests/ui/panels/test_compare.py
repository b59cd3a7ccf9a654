import pytest

from tests.making import LINEAR, block, mixed_frame
from tests.ui.driving import cells, choose, dismiss, panel, settle, train
from workbench.model.export.export import pickle_bytes
from workbench.ui.panels.runs.compare import ABOUT_EXPORT

STUMP = block("tree", max_depth=1)


@pytest.fixture
def view(window):
    train(window, STUMP)
    return panel(window, "compare")


@pytest.fixture
def new_file(tmp_path):
    path = tmp_path / "new.csv"
    mixed_frame(300, seed=4).to_csv(path, index=False)
    return path


def test_it_follows_the_latest_two_runs_and_shares_their_rows(window, view):
    assert view.verdict.text() == ABOUT_EXPORT
    train(window, LINEAR)
    assert view.verdict.text().startswith("Run 2 is better than Run 1")
    assert "Blocks removed: Decision tree." in view.changes.toPlainText()
    choose(window, view.side, False)
    assert {line[1] for line in cells(view.table)} == {"Now wrong"}
    view.table.selectRow(0)
    assert window.session.rows.tolist() == [int(cells(view.table)[0][0]) - 1]
    choose(window, view.old, 1)
    assert view.outcome is None
    assert not view.test.isEnabled()


def test_two_runs_are_tested_on_a_file_whose_rows_are_its_own(window, view, answers, new_file):
    train(window, LINEAR)
    answers.append(new_file)
    view.test.click()
    settle(window)
    assert "all 300 rows of new.csv" in view.notes.toPlainText()
    view.table.selectRow(0)
    assert len(view.table.chosen_items()) == 1
    assert len(window.session.rows) == 0
    choose(window, view.rows_of, "table")
    assert view.summary.text().startswith("Of 200 rows")


def test_an_export_is_opened_only_if_trusted(window, view, answers, new_file, tmp_path):
    export = tmp_path / "spring.pkl"
    export.write_bytes(pickle_bytes(window.trainer.run))
    answers += [export, "Cancel"]
    view.test.click()
    assert window.trainer.tested_file is None

    answers += [export, "Open it", new_file]
    view.test.click()
    settle(window)
    assert view.verdict.text().startswith("Run 1 is not clearly different from spring.pkl")
    assert view.outcome.difference.mean == 0

    mixed_frame(seed=4).drop(columns="y").to_csv(new_file, index=False)
    answers += [export, "Open it", new_file]
    view.test.click()
    settle(window)
    assert "no values of 'y'" in dismiss(window)
