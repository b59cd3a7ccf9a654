import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QScrollBar,
)

from tests.making import ADABOOST, FOREST, LINEAR, block, mixed_frame
from tests.ui.driving import choose, panel, train
from workbench.ui import theme
from workbench.ui.panels.registry import TABS
from workbench.ui.views.plots.plot import Plot
from workbench.ui.widgets import Choice

VIEWS = {view.name: view for tab in TABS.values() for view in tab.views}
CONTROLS = (QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QAbstractButton)


def empty_plots(shown):
    plots = [plot for plot in shown.findChildren(Plot) if plot.isVisible()]
    return [plot.accessibleName() for plot in plots if not plot.all_series()]


def assert_every_choice_draws(window, shown):
    for choice in shown.findChildren(Choice):
        if not choice.isVisible():
            continue
        for value, _ in choice.options[:4]:
            choose(window, choice, value)
            assert not shown.grab().isNull()
            assert empty_plots(shown) == []


def unnamed_controls(window):
    """Those that the Tab key reaches, and a screen reader could not announce."""
    unnamed = []
    for kind in CONTROLS:
        for control in window.findChildren(kind):
            is_part = isinstance(control, QHeaderView | QScrollBar)
            is_reached = control.focusPolicy() & Qt.FocusPolicy.TabFocus
            if is_part or not is_reached or control.window() is not window:
                continue
            has_text = hasattr(control, "text") and control.text()
            if not (control.accessibleName() or has_text):
                unnamed.append(control)
    return unnamed


def test_a_view_is_built_only_when_shown(window):
    assert list(window.tabs.panels) == ["data"]
    panel(window, "runs")
    assert list(window.tabs.panels) == ["data", "runs"]


def test_an_empty_panel_says_what_to_do_next(window):
    silent = [name for name in VIEWS if not panel(window, name).message.text()]
    assert silent == ["data", "explore", "steps"]


@pytest.mark.parametrize(
    ("classes", "top", "shade"),
    [(0, "experts", "light"), (2, "voting", "dark"), (3, "stacking", "light")],
)
def test_every_view_draws(open_frame, classes, top, shade):
    window = open_frame(mixed_frame(classes=classes))
    train(window, block(top, LINEAR, ADABOOST, block("gradient_boosting", n_estimators=10), FOREST))
    window.storage.settings.setValue("theme", shade)
    window.apply_settings()
    assert (theme.colours == theme.DARK) == (shade == "dark")

    for name, view in VIEWS.items():
        if not any(map(view.applies_to, window.session.design.blocks())):
            continue
        if name in ("search", "drift"):  # they are empty until a search, or a scored file
            continue
        if not view.suits(classes):
            continue
        shown = panel(window, name)
        assert shown.message.text() == ""
        if name not in ("results", "scores"):  # whose choices edit the setup
            assert_every_choice_draws(window, shown)

    assert unnamed_controls(window) == []
    assert window.minimumSizeHint().width() <= 1366
    assert window.minimumSizeHint().height() <= 700
