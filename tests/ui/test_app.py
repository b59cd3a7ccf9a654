"""The program's start, in a process of its own."""

import json
import subprocess
import sys

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from tests.making import mixed_frame
from tests.ui.driving import settle

LIBRARIES_AT_EACH_STAGE = """
import json, os, sys
from PySide6 import QtWidgets
with_qt = {name.partition(".")[0] for name in sys.modules}
from workbench.cli.main import main
from workbench.ui import app

stages = {}

def note(stage):
    packages = {name.partition(".")[0] for name in list(sys.modules)}
    libraries = packages - with_qt - sys.stdlib_module_names
    stages.setdefault(stage, [name for name in libraries if not name.startswith("_")])

def end(window, _collector):
    note("assembled")
    print(json.dumps(stages), flush=True)
    os._exit(0)

start = app.start

def start_watched(file):
    window = start(file)
    window.painted.connect(lambda: note("first frame"))
    return window

app.start = start_watched
app.prepare_engine = end
main([])
"""
WITH_A_BROKEN_LIBRARY = """
import sys
from PySide6.QtWidgets import QMessageBox
from workbench.cli.main import main

sys.modules["pandas"] = None
QMessageBox.critical = lambda _window, _title, text: print(text, flush=True)
main([])
"""


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)


def test_the_first_frame_waits_only_for_qt_and_the_parts_not_for_the_engine():
    stages = json.loads(run(LIBRARIES_AT_EACH_STAGE).stdout)
    assert stages["first frame"] == ["workbench"]
    assert "pandas" in stages["assembled"]
    assert {"sklearn", "scipy", "numba", "pyqtgraph", "sqlglot"}.isdisjoint(stages["assembled"])


def test_a_start_that_fails_behind_the_window_says_so_and_ends():
    done = run(WITH_A_BROKEN_LIBRARY)
    assert done.returncode == 1
    assert "could not start" in done.stdout
    assert "pandas" in done.stderr


def test_the_last_thing_asked_for_while_loading_opens(make_window, tmp_path):
    path = tmp_path / "early.csv"
    mixed_frame(30).to_csv(path, index=False)

    def ask_twice(window):
        window.welcome.samples["moons"].click()
        assert window.first_bars.status.text() == "Opening Two moons…"
        window.requests.open_path(path, preview=False)

    window = make_window(while_loading=ask_twice)
    settle(window)
    assert window.session.document.table.name == "early.csv"


def test_the_full_bars_take_the_place_of_the_first_ones(make_window):
    places = []

    def note_place(window):
        QApplication.processEvents()
        places.append(window.welcome.open.mapTo(window, QPoint()))

    window = make_window(while_loading=note_place)
    note_place(window)
    assert (places[1] - places[0]).manhattanLength() <= 2
    commands = [action.text() for menu in window.first_bars.menus for action in menu.actions()]
    assert commands.count("&Open data…") == 1
    assert "Loading…" not in commands
