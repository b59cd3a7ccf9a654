"""A warm start on a virtual screen, beside a bare PySide6 window. Times count from the launch."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.tables import print_table
from tests.making import mixed_frame
from tests.ui.screen import virtual_screen

STARTS = 5
FILE_ROWS = 10_000

# Each prints the clock's time at its stages. A stage counts once the event loop turns after it.
BARE_WINDOW = """
import json, os, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton

def end():
    print(json.dumps({"answers": time.time()}), flush=True)
    os._exit(0)

class Window(QPushButton):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, end)

application = QApplication([])
window = Window("Open data")
window.resize(1366, 768)
window.show()
application.exec()
"""
WORKBENCH = """
import json, os, sys, time
from PySide6.QtCore import QTimer
from workbench.cli.main import main
from workbench.ui import app

stages = {}
turns = []
start = app.start

def turn(window):
    turns.append(time.time())
    stages.setdefault("answers", turns[0])
    if window.is_assembled:
        stages.setdefault("assembled", turns[-1])
        if window.session.problem:
            stages.setdefault("open", turns[-1])
        if "open" in stages or window.session.compiling_engine.running and not sys.argv[1:]:
            print(json.dumps(stages | {"turns": turns}), flush=True)
            os._exit(0)

def start_watched(file):
    window = start(file)
    timer = QTimer(window, interval=1, timeout=lambda: turn(window))
    window.painted.connect(timer.start)
    return window

app.start = start_watched
main()
"""


def _seconds_to_stages(environment, code, *arguments):
    launched = time.time()
    command = [sys.executable, "-c", code, *arguments]
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return {stage: np.subtract(when, launched) for stage, when in json.loads(printed).items()}


def _median(starts, stage):
    return np.median([seconds[stage] for seconds in starts])


def start():
    bare = []
    empty = []
    with_file = []
    with virtual_screen() as screen, TemporaryDirectory() as home:
        environment = screen | {"WORKBENCH_HOME": home}
        path = Path(home, "rows.csv")
        mixed_frame(FILE_ROWS).to_csv(path, index=False)
        for _ in range(STARTS):
            bare.append(_seconds_to_stages(environment, BARE_WINDOW))
            empty.append(_seconds_to_stages(environment, WORKBENCH))
            with_file.append(_seconds_to_stages(environment, WORKBENCH, path))

    peer = _median(bare, "answers")
    medians = {
        "A bare PySide6 window answers": peer,
        "The welcome screen answers": _median(empty, "answers"),
        "Every menu and pane is there": _median(empty, "assembled"),
        f"A file of {FILE_ROWS:,} rows is ready to train": _median(with_file, "open"),
    }
    rows = [[stage, seconds, f"{seconds / peer:.1f}×"] for stage, seconds in medians.items()]
    print_table([f"Median of {STARTS} starts", "Seconds", "Of the bare window's"], rows)
    stall = np.median([np.diff(seconds["turns"]).max() for seconds in empty])
    print(f"Longest stall while the rest loads: {1000 * stall:.0f} ms\n", flush=True)
