import pytest

from tests.making import FOREST, VOTE
from tests.ui.driving import choose, dismiss, kinds, settle, train
from workbench.controller.jobs import Job
from workbench.engine.learners.linear import LinearClassifier


def test_failures_are_explained_and_lose_nothing(window, tmp_path, monkeypatch):
    run = train(window, FOREST)

    (tmp_path / "empty.csv").touch()
    window.opening.open_path(tmp_path / "empty.csv", preview=False)
    settle(window)
    assert "is empty" in dismiss(window)

    window.storage.open(tmp_path / "absent.ewb", confirm=window.opening.after_saving)
    settle(window)
    assert "cannot be read" in dismiss(window)

    monkeypatch.setattr(LinearClassifier, "_fit_prepared", lambda *_: 1 / 0)
    train(window, VOTE)
    assert "Logistic regression could not be trained" in dismiss(window)

    choose(window, window.toolbar.target, "day")
    assert "holds dates" in window.verdict.sentence.text()

    assert window.trainer.run is run
    assert kinds(window) == ["voting", "linear", "adaboost", "random_forest"]


@pytest.mark.parametrize(
    ("error", "cause"), [(KeyError("odd"), "unexpected"), (MemoryError("odd"), "not enough memory")]
)
def test_an_unexpected_error_is_shown_and_logged(window, error, cause, caplog):
    def fail():
        raise error

    window.session.jobs.slot().start(Job(work=fail, done=print))
    settle(window)
    message = dismiss(window)
    assert cause in message
    assert "Traceback" in message
    assert "odd" in caplog.text
    assert window.errors.pop() is error
