"""The view that docs/extending.md adds."""

import sys
from copy import deepcopy
from types import ModuleType

import pytest

from tests.features.examples import documented_code
from tests.making import LINEAR, mixed_frame
from tests.ui.driving import panel, settle, train
from workbench.ui.panels import registry, tabs

MODULE = "workbench/ui/panels/results/spread.py"
REGISTRY = "workbench/ui/panels/registry.py"


@pytest.fixture
def with_the_view(monkeypatch):
    code = documented_code("Adding a panel view")
    assert list(code) == [MODULE, REGISTRY]
    module = ModuleType(MODULE.removesuffix(".py").replace("/", "."))
    exec(code[MODULE], vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    extended = deepcopy(registry.TABS)
    exec(code[REGISTRY], vars(registry) | {"TABS": extended})
    monkeypatch.setattr(tabs, "TABS", extended)


def test_the_view_gets_a_button_and_draws(with_the_view, open_frame):
    window = open_frame(mixed_frame())
    assert panel(window, "spread").message.text()
    run = train(window, LINEAR)
    scores = panel(window, "results")
    buttons = {button.text(): button for button in window.tabs.pages["results"].buttons.values()}
    assert list(buttons)[-1] == "Spread"

    buttons["Spread"].click()
    settle(window)
    added = window.tabs.panels["spread"]
    assert window.tabs.current == "spread"
    assert [title for title, button in buttons.items() if button.isChecked()] == ["Spread"]
    assert added.isVisible()
    assert not scores.isVisible()
    assert added.plot.series[0].x.tolist() == [run.result.spread("auc")]

    window.tabs.show_tab("data")
    window.tabs.show_tab("results")
    assert window.tabs.current == "spread"
