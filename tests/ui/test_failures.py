"""Background work that fails must say so."""

import pytest

from tests.making import FOREST, LINEAR
from tests.ui.driving import cells, panel, settle, train
from tests.ui.test_files import dismiss
from workbench.controller.jobs import Job
from workbench.ui.panels.errors import panel as errors


class Panic(BaseException):
    pass


def test_a_job_that_dies_of_a_base_exception_ends_as_a_failure(window):
    def work(_):
        raise Panic("index out of bounds")

    failures = []
    window.session.jobs.start(Job("reading", work, print, failed=failures.append))
    settle(window)
    assert [type(failure.__cause__) for failure in failures] == [Panic]


@pytest.mark.parametrize("step", ["_doubt", "confusion", "ErrorsPanel._show_curves"])
@pytest.mark.parametrize("way_out", ["try again", "train"])
def test_a_panel_that_fails_shows_nothing_but_that(window, monkeypatch, step, way_out):
    def fail(*_):
        raise ValueError("not finite")

    train(window, LINEAR)
    panel(window, "errors")
    with monkeypatch.context() as patch:
        patch.setattr(f"{errors.__name__}.{step}", fail)
        train(window, FOREST)
        failed = panel(window, "errors")
    assert "not finite" in failed.message.text()
    assert failed.message.isVisible()
    assert not failed.rows.isVisible()
    assert not failed.matrix.isVisible()
    assert isinstance(window.errors.pop(), ValueError)
    dismiss(window)
    if way_out == "train":
        train(window, LINEAR)
    else:
        failed.retry.click()
    shown = panel(window, "errors").rows
    assert shown.isVisible()
    assert len(cells(shown)) == 50
