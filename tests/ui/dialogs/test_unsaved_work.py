"""What replaces the open work asks first, and Save never lands on another project unasked."""

import pytest

from tests.making import FOREST, LINEAR, VOTE, mixed_frame
from tests.ui.driving import act, design, open_csv, settle
from workbench.model.project.project import open_project
from workbench.ui.dialogs.import_preview import ImportPreview


@pytest.fixture
def project(window, answers, tmp_path):
    design(window, VOTE)
    answers.append(tmp_path / "p.ewb")
    act(window, "save")
    return tmp_path / "p.ewb"


def open_sample(window):
    window.opening.open_sample("moons")
    settle(window)


def open_other(window, folder):
    open_csv(window, mixed_frame(seed=1), folder / "other.csv")


def paste(window, _folder):
    window.opening.paste(mixed_frame(30).to_csv(index=False))
    settle(window)
    window.findChild(ImportPreview).use.click()
    settle(window)


@pytest.mark.parametrize(
    ("answer", "saved_kind"), [("Save", "random_forest"), ("&Don't save", "voting")]
)
def test_a_sample_asks_and_starts_a_new_project(window, project, answers, answer, saved_kind):
    sample_project = project.with_name("moons.ewb")
    assert not window.isWindowModified()
    design(window, FOREST)
    assert window.isWindowModified()
    answers.append("Cancel")
    open_sample(window)
    assert window.session.design.root.kind == "random_forest"
    answers += [answer, sample_project]
    open_sample(window)
    assert not window.isWindowModified()
    act(window, "save")
    assert open_project(project).document.design.root.kind == saved_kind
    assert open_project(sample_project).document.table.name == "Two moons"


@pytest.mark.parametrize("replace_table", [open_other, paste])
def test_another_table_is_saved_under_a_new_name(window, project, answers, tmp_path, replace_table):
    before = project.read_bytes()
    replace_table(window, tmp_path)
    assert window.session.design.root.kind == "voting"
    assert window.isWindowModified()
    window.session.undo_stack.undo()
    assert window.storage.path == project
    window.session.undo_stack.redo()
    answers.append(tmp_path / "second.ewb")
    act(window, "save")
    assert project.read_bytes() == before
    assert window.storage.path == tmp_path / "second.ewb"


def test_a_reloaded_table_stays_in_its_project(window, project, tmp_path):
    mixed_frame(90).to_csv(tmp_path / "data.csv", index=False)
    act(window, "reload")
    act(window, "save")
    assert open_project(project).document.table.rows == 90


def test_an_edit_made_while_a_project_loads_is_asked_about(window, project, answers):
    window.opening.open_path(project)
    answers.append("Cancel")
    design(window, LINEAR)
    assert window.session.design.root.kind == "linear"


def test_recovery_asks_about_the_work_that_is_open(window, make_window, answers):
    design(window, VOTE)
    window.storage.autosave()
    settle(window)
    window.storage._recovery_lock.unlock()
    again = make_window()
    design(again, LINEAR)
    answers += ["Recover", "Cancel"]
    again.opening.offer_recovery()
    settle(again)
    assert again.session.design.root.kind == "linear"
    assert len(again.storage.abandoned()) == 1


def test_choosing_columns_is_work_but_opening_a_table_is_not(window):
    assert not window.storage.unsaved
    window.session.edit_setup("Ignore", roles={"a": "ignored"})
    assert window.storage.unsaved
