import os

import pytest

from tests.making import FOREST, VOTE
from tests.ui.driving import design, settle, train
from workbench.controller.storage import home
from workbench.model.project.document import Document
from workbench.model.project.project import Project


def test_a_slow_save_does_not_lend_its_path_to_the_next_project(window, tmp_path):
    design(window, VOTE)
    window.storage.save(tmp_path / "first.ewb")
    window.storage.begin(Project(Document()), None)
    settle(window)
    assert window.storage.path is None and (tmp_path / "first.ewb").exists()


def test_work_is_recovered_after_a_crash(window, make_window, answers):
    run = train(window, FOREST)
    window.storage.autosave()
    settle(window)
    again = make_window()
    assert again.storage.abandoned() == []  # its window is still open
    window.storage._recovery_lock.unlock()
    answers.append("Recover")
    again.opening.offer_recovery()
    settle(again)
    assert again.trainer.run.result.scores == run.result.scores and again.storage.unsaved


@pytest.fixture
def abandoned_draft(own_home):
    draft = home() / ".recovery-89abcdef.ewb.workbench-00000000-0123abcd.part"
    draft.write_bytes(b"half a project")
    os.utime(draft, (0, 0))
    return draft


def test_opening_the_window_removes_a_killed_autosaves_draft(abandoned_draft, window):
    assert not abandoned_draft.exists()
