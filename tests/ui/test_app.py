import subprocess
import sys

LIST_MODULES_OF_A_SHOWN_WINDOW = """
import os, sys
from workbench.ui import app

app.start()
print(*sys.modules, flush=True)
os._exit(0)
"""


def test_the_window_is_shown_before_the_heavy_libraries_load():
    command = [sys.executable, "-c", LIST_MODULES_OF_A_SHOWN_WINDOW]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "workbench.ui.panels.data.panel" in modules
    assert {"sklearn", "scipy", "numba", "pyqtgraph"}.isdisjoint(modules)
