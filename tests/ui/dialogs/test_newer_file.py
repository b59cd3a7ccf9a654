from tests.making import TREE, mixed_frame
from tests.ui.driving import act, cells, design, settle
from workbench.ui.dialogs.import_preview import ImportPreview
from workbench.ui.dialogs.newer_file import NewerFile


def offer(window, answers, frame, path):
    frame.to_csv(path, index=False)
    answers.append(path)
    act(window, "again")
    return window.findChild(NewerFile)


def test_it_lists_the_changes_and_trains_with_the_earlier_choices(window, answers, tmp_path):
    design(window, TREE)
    window.session.edit_setup("Choose", roles={"day": "ignored"}, folds=2)
    earlier = window.session.document
    frame = mixed_frame(150, seed=1).drop(columns="b")
    dialog = offer(window, answers, frame.assign(c=-frame.a, d=2 * frame.a), tmp_path / "new.csv")

    assert [line[0] for line in cells(dialog.new_columns)] == ["c", "d"]
    assert "Gone since data.csv: 'b'" in dialog.notices.toPlainText()
    dialog.new_columns.items.fields[0].edit(1, True)
    dialog.go.click()
    settle(window)
    run = window.trainer.run
    assert run.problem.input_names == ["a", "colour", "d"]
    assert (len(run.rows), len(run.folds)) == (150, 2)
    act(window, "undo")
    assert window.session.document == earlier


def test_a_file_without_the_target_says_so_and_changes_nothing(window, answers, tmp_path):
    earlier = window.session.document
    dialog = offer(window, answers, mixed_frame().drop(columns="y"), tmp_path / "new.csv")
    assert "no column 'y'" in dialog.obstacle.text()
    dialog.reject()
    assert window.session.document == earlier


def test_an_unticked_column_stays_so_when_a_newer_file_is_just_opened(window, tmp_path):
    window.session.edit_setup("Choose", roles={"day": "ignored"})
    mixed_frame(seed=1).to_csv(tmp_path / "new.csv", index=False)
    window.opening.open_path(tmp_path / "new.csv")
    settle(window)
    window.findChild(ImportPreview).use.click()
    settle(window)
    assert window.session.problem.input_names == ["a", "b", "colour"]


def test_it_names_what_went_and_stays_centred_as_it_grows(window, answers, tmp_path):
    dialog = offer(window, answers, mixed_frame().drop(columns="b"), tmp_path / "new.csv")
    assert dialog.summary.text().endswith("The newer file lacks 'b'.")
    dialog.more.click()
    off_centre = dialog.frameGeometry().center() - dialog.screen().availableGeometry().center()
    assert off_centre.manhattanLength() <= 4
    dialog.reject()
