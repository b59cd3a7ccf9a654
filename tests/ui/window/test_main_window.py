from tests.making import VOTE, mixed_frame
from tests.ui.driving import cells, panel, settle, train
from workbench.ui.dialogs.import_preview import ImportPreview


def test_a_stack_on_ones_own_file_takes_five_clicks(make_window, answers, tmp_path):
    window = make_window()
    mixed_frame(80).to_csv(tmp_path / "own.csv", index=False)
    answers.append(tmp_path / "own.csv")  # the second click, in the file dialog
    clicks = (
        lambda: window.welcome.open,
        lambda: window.findChild(ImportPreview).use,
        lambda: window.designer.offers["stack"],
        lambda: window.toolbar.buttons["train"],
    )
    for control in clicks:
        control().click()
        settle(window)
    run = window.trainer.run
    assert (run.root.kind, len(run.members), len(run.folds), window.tabs.current) == (
        "stacking",
        3,
        5,
        "results",
    )


def test_closing_saves_and_the_project_reopens_the_same_without_its_csv(
    window, make_window, answers, tmp_path
):
    def shown(window):
        views = (
            panel(window, "results").table,
            panel(window, "weights").table.view,
            panel(window, "combine").rules,
        )
        return [cells(view) for view in views]

    train(window, VOTE)
    before = shown(window)
    answers += ["Cancel", "Save", tmp_path / "p.ewb"]
    assert not window.close()
    window.close()
    settle(window)
    assert not window.isVisible()
    (tmp_path / "data.csv").unlink()
    again = make_window()
    again.welcome.recent[0].click()
    settle(again)
    assert (
        shown(again) == before
        and again.trainer.matches
        and again.trainer.fits_needed == 0
        and not again.storage.unsaved
    )
