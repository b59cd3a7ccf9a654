import subprocess
import sys

from workbench.ui.panels.registry import TABS

PRINT_HEAVY_IMPORTS = """
import sys
from pkgutil import resolve_name

for name in sys.argv[1:]:
    resolve_name(name)
print(*(name for name in ("numba", "pyqtgraph", "sklearn") if name in sys.modules))
"""
VIEWS = [view for tab in TABS.values() for view in tab.views]


def heavy_imports(*names):
    command = [sys.executable, "-c", PRINT_HEAVY_IMPORTS, *names]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split()


def test_views_have_names_of_their_own():
    assert len({view.name for view in VIEWS}) == len(VIEWS)


def test_the_first_view_loads_nothing_heavy():
    first = f"workbench.ui.panels.{VIEWS[0].panel}"
    assert heavy_imports("workbench.ui.panels.tabs", first) == []


def test_every_view_that_loads_the_engine_says_so():
    others = [f"workbench.ui.panels.{view.panel}" for view in VIEWS if not view.needs_engine]
    assert heavy_imports(*others) == ["pyqtgraph"]
