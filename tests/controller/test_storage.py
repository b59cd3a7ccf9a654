import os

from tests.making import FOREST, VOTE
from tests.ui.driving import design, settle, train
from workbench.controller.home import home
from workbench.model.project.document import Document
from workbench.model.project.project import Project


def test_a_slow_save_does_not_lend_its_path_to_the_next_project(window, tmp_path):
    design(window, VOTE)
    window.storage.save(tmp_path / "first.ewb")
    window.storage.begin(Project(Document()), None)
    settle(window)
    assert window.storage.path is None
    assert (tmp_path / "first.ewb").exists()


def test_work_is_recovered_after_a_crash(window, make_window, answers):
    run = train(window, FOREST)
    window.storage.autosave()
    settle(window)
    next_window = make_window()
    assert next_window.storage.abandoned() == []  # the first window is still open

    window.storage._recovery_lock.unlock()  # as when its process dies
    answers.append("Recover")
    next_window.opening.offer_recovery()
    settle(next_window)
    assert next_window.trainer.run.result.scores == run.result.scores
    assert next_window.storage.unsaved


def test_opening_the_window_removes_a_killed_autosaves_draft(make_window):
    draft = home() / ".recovery-89abcdef.ewb.workbench-00000000-0123abcd.part"
    draft.write_bytes(b"half a project")
    os.utime(draft, (0, 0))
    make_window()
    assert not draft.exists()
