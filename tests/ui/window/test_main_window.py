import threading

from tests.making import VOTE, mixed_frame
from tests.ui.driving import cells, panel, settle, train, wait_until, weights_view
from workbench.controller import session
from workbench.ui.dialogs.import_preview import ImportPreview


def test_a_stack_on_ones_own_file_takes_five_clicks(make_window, answers, tmp_path):
    def click(button):
        button.click()
        settle(window)

    mixed_frame(80).to_csv(tmp_path / "own.csv", index=False)
    window = make_window()
    answers.append(tmp_path / "own.csv")  # the second click, in the file dialog
    click(window.welcome.open)
    click(window.findChild(ImportPreview).use)
    click(window.designer.offers["stack"])
    click(window.toolbar.buttons["train"])

    run = window.trainer.run
    assert run.root.kind == "stacking"
    assert len(run.members) == 3
    assert len(run.folds) == 5
    assert window.tabs.current == "results"


def tables_on_show(window):
    views = [
        panel(window, "scores").table,
        weights_view(window, "ROWS").table.view,
        panel(window, "combine").rules,
    ]
    return [cells(view) for view in views]


def test_closing_saves_and_the_project_reopens_the_same_without_its_csv(
    window, make_window, answers, tmp_path
):
    train(window, VOTE)
    before = tables_on_show(window)
    answers.append("Cancel")
    assert not window.close()

    answers += ["Save", tmp_path / "p.ewb"]
    window.close()
    settle(window)
    assert not window.isVisible()

    (tmp_path / "data.csv").unlink()
    reopened = make_window()
    reopened.welcome.recent[0].click()
    settle(reopened)
    assert tables_on_show(reopened) == before
    assert reopened.trainer.matches
    assert reopened.trainer.fits_needed == 0
    assert not reopened.storage.unsaved


def test_closing_waits_for_a_file_that_is_being_written(window, tmp_path):
    may_finish = threading.Event()
    window.session.outputs.write(tmp_path / "slow.csv", may_finish.wait)
    closed_at_once = window.close()
    may_finish.set()
    assert not closed_at_once
    wait_until(window.isHidden)
    assert "Saved slow.csv" in window.status.text.text()


def test_train_says_that_it_waits_for_the_columns_and_can_be_stopped(window, monkeypatch):
    may_build = threading.Event()
    build_problem = session.build_problem

    def slow_build(table, setup, *, prepared):
        may_build.wait()
        return build_problem(table, setup, prepared=prepared)

    monkeypatch.setattr(session, "build_problem", slow_build)
    actions = window.menus.actions
    window.session.edit_setup("Check", folds=3)
    actions["train"].trigger()
    state = window.statusBar().state.text()
    actions["stop"].trigger()
    may_build.set()
    settle(window)
    assert state == "Preparing the columns. Training starts next."
    assert window.trainer.run is None
