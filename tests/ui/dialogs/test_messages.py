import pytest

from tests.making import FOREST, VOTE
from tests.ui.driving import choose, dismiss, settle, train
from workbench.controller.jobs import Job
from workbench.engine.learners.linear import LinearClassifier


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
