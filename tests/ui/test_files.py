import pickle
from dataclasses import replace

import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtGui import QGuiApplication

from tests.making import FOREST, VOTE, mixed_frame, table_of
from tests.ui.driving import act, cells, choose, design, dismiss, panel, send_drop, settle, train
from workbench.controller.jobs import Job
from workbench.engine.learners.linear import LinearClassifier
from workbench.model.project.document import Document
from workbench.model.project.project import Project
from workbench.ui.dialogs.export_dialogs import ExportSummary, MatchColumns, ScoredFile
from workbench.ui.dialogs.help import Help
from workbench.ui.dialogs.import_preview import ImportPreview
from workbench.ui.dialogs.settings import CheckBy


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


def test_a_dropped_file_is_previewed_and_its_reading_can_be_changed(make_window, tmp_path):
    window, mime = make_window(), QMimeData()
    (tmp_path / "t.csv").write_text("n;grade;y\n1,234;1;a\n2,500;2;b\n3,000;1;a\n")
    mime.setUrls([QUrl.fromLocalFile(tmp_path / "t.csv")])
    send_drop(window, mime, QPoint(600, 300))
    settle(window)
    preview = window.findChild(ImportPreview)
    assert (
        cells(preview.rows)[0] == ["1.234", "1", "a"] and "1,234" in preview.notices.toPlainText()
    )
    choose(window, preview.choices["decimal"], ".")
    preview.columns.setCurrentIndex(preview.columns.items.index(1, 1))
    choose(window, preview.type, "category")
    preview.use.click()
    assert [(c.type, c.text(0)) for c in window.session.document.table.columns[:2]] == [
        ("number", "1234"),
        ("category", "1"),
    ]


def test_a_paste_from_a_spreadsheet(make_window):
    window = make_window()
    QGuiApplication.clipboard().setText(
        mixed_frame(30).to_csv(index=False, sep="\t", lineterminator="\r\n")
    )
    act(window, "paste")
    window.findChild(ImportPreview).use.click()
    assert window.session.document.table.rows == 30


def test_failures_are_explained_and_lose_nothing(window, tmp_path, monkeypatch):
    run = train(window, FOREST)
    (tmp_path / "empty.csv").touch()
    for name, cause in (("empty.csv", "is empty"), ("absent.ewb", "cannot be read")):
        if name.endswith("ewb"):
            window.storage.open(tmp_path / name, window.opening.after_saving)
        else:
            window.opening.open_path(tmp_path / name, preview=False)
        settle(window)
        assert cause in dismiss(window)
    monkeypatch.setattr(LinearClassifier, "_fit_prepared", lambda *_: 1 / 0)
    train(window, VOTE)
    assert "Logistic regression could not be trained" in dismiss(window)
    choose(window, window.toolbar.target, "day")
    assert "holds dates" in window.designer.verdict.text()
    assert window.trainer.run is run and len(window.session.design.blocks()) == 4


@pytest.mark.parametrize(
    ("error", "words"), [(KeyError("odd"), "unexpected"), (MemoryError("odd"), "not enough memory")]
)
def test_an_unexpected_error_is_shown_and_logged(window, error, words, caplog):
    def fail():
        raise error

    window.session.jobs.slot().start(Job(work=fail, done=print))
    settle(window)
    shown = dismiss(window)
    assert (
        words in shown
        and "Traceback" in shown
        and "odd" in caplog.text
        and window.errors.pop() is error
    )


def test_export_report_and_scoring_with_a_renamed_column(window, answers, tmp_path):
    train(window, VOTE)
    mixed_frame().rename(columns={"a": "alpha"}).to_csv(tmp_path / "new.csv", index=False)
    answers += [
        tmp_path / "m.pkl",
        tmp_path / "r.html",
        tmp_path / "m.pkl",
        "Open it",
        tmp_path / "new.csv",
        tmp_path / "out.csv",
    ]
    act(window, "export")
    window.findChild(ExportSummary).accept()
    act(window, "report")
    act(window, "score_export")
    matching = window.findChild(MatchColumns)
    choose(window, matching.choices["a"], "alpha")
    matching.go.click()
    settle(window)
    scored = window.findChild(ScoredFile)
    scored.table.horizontalHeader().sectionClicked.emit(2)
    settle(window)
    chances = [float(line[2]) for line in cells(scored.table)]
    assert chances == sorted(chances, reverse=True) and chances[0] > chances[-1]
    scored._save()
    settle(window)
    model = pickle.loads((tmp_path / "m.pkl").read_bytes())
    assert pd.read_csv(tmp_path / "out.csv").probability_yes.to_numpy() == pytest.approx(
        sorted(model.predict_proba(pd.read_csv(tmp_path / "data.csv"))[:, 1], reverse=True)
    )
    assert "Predicting y" in (tmp_path / "r.html").read_text(encoding="utf-8")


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


def test_a_slow_save_does_not_lend_its_path_to_the_next_project(window, tmp_path):
    design(window, VOTE)
    window.storage.save(tmp_path / "first.ewb")
    window.storage.begin(Project(Document()), None)
    settle(window)
    assert window.storage.path is None and (tmp_path / "first.ewb").exists()


def test_an_old_runs_row_edits_are_not_applied_to_other_rows(window):
    window.session.edit_setup("Exclude", excluded=(1, 2))
    train(window, FOREST)
    window.opening.adopt(table_of(mixed_frame(seed=1)))
    window.trainer.restore(replace(window.trainer.records[0], run=None))
    assert window.session.document.setup.excluded == ()


def test_work_is_recovered_after_a_crash(window, make_window, answers):
    run = train(window, FOREST)
    window.storage.autosave()
    settle(window)
    again = make_window()
    assert again.storage.abandoned() == []  # its window is still open
    window.storage._draft_lock.unlock()
    answers.append("Recover")
    again.opening.offer_recovery()
    settle(again)
    assert again.trainer.run.result.scores == run.result.scores and again.storage.unsaved


def test_reload_picks_up_a_changed_file_and_designs_load_alone(window, answers, tmp_path):
    design(window, VOTE)
    mixed_frame(90).to_csv(tmp_path / "data.csv", index=False)
    answers += [tmp_path / "d.json"] * 2
    act(window, "reload")
    act(window, "save_design")
    design(window, FOREST)
    act(window, "load_design")
    assert window.session.problem.table.rows == 90 and len(window.session.design.blocks()) == 4


def test_time_order_and_a_final_test_that_stays_hidden(window):
    choose_by = window.toolbar.check
    choose_by.activated.emit([value for value, _ in choose_by.options].index("time"))
    dialog = window.findChild(CheckBy)
    dialog.hide_test.click()
    dialog.go.click()
    train(window, FOREST)
    results = panel(window, "results")
    assert "in order of 'day'" in results.method.text() and len(cells(results.table)) == 2
    results.reveal.click()
    settle(window)
    assert "test set" in cells(results.table)[2][0]
    act(window, "help")
    assert window.findChild(Help).isVisible()
