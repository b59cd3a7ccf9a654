"""A panel whose work fails must say so, and show nothing stale."""

import pytest

from tests.making import FOREST, LINEAR
from tests.ui.driving import ROWS_READ, cells, dismiss, panel, train

STEPS = {
    "in the background": "mistake_rows.held_out_rows",
    "while drawing": "mistakes.target_of",
    "while showing a result": "mistakes.ErrorsPanel._show_confusion",
}


def fail(*_):
    raise ValueError("not finite")


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("way_out", ["try again", "train"])
def test_a_panel_that_fails_shows_nothing_but_that(window, monkeypatch, step, way_out):
    train(window, LINEAR)
    panel(window, "errors")
    with monkeypatch.context() as patch:
        patch.setattr(f"workbench.ui.panels.results.{STEPS[step]}", fail)
        train(window, FOREST)
        failed = panel(window, "errors")
    assert "not finite" in failed.message.text()
    assert failed.message.isVisible()
    assert not failed.table.view.isVisible()
    assert not failed.matrix.isVisible()
    assert isinstance(window.errors.pop(), ValueError)
    dismiss(window)

    if way_out == "train":
        train(window, LINEAR)
    else:
        failed.retry.click()
    rows = panel(window, "errors").table.view
    assert rows.isVisible()
    assert len(cells(rows)) == ROWS_READ
