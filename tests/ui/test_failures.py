"""Background work that fails must say so."""

import pytest

from tests.making import FOREST, LINEAR
from tests.ui.driving import cells, dismiss, panel, train
from workbench.ui.panels.errors import panel as errors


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
