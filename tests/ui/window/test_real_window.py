"""The whole program in its own process, on a real screen, under a real mouse."""

import json
import pickle
import shutil
import subprocess
import sys
import time

import pandas as pd
import pytest

from tests.making import mixed_frame
from tests.ui.screen import Hands, virtual_screen

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

# The program as users start it, with a timer that tells where things are and how they stand.
WATCHED = """
import json, os, sys
from PySide6.QtCore import QTimer
from workbench.cli.main import main
from workbench.engine.trees.walk import answer_compiled
from workbench.ui import app

def tell(window):
    def spot(widget, point):
        return widget.mapToGlobal(point).toTuple()
    blocks, view, run = window.block_palette.list, window.designer.view, window.trainer.run
    items = map(blocks.item, range(blocks.count()))
    spots = {item.text(): spot(blocks.viewport(), blocks.visualItemRect(item).center()) for item in items}
    spots |= {name: spot(button, button.rect().center()) for name, button in window.toolbar.buttons.items()}
    open_slots = [socket.rect.center() for socket in view.cards.layout.sockets if not socket.caption]
    middle = view.mapFromScene(open_slots[0]) if open_slots else view.viewport().rect().center()
    spots["slot"] = spot(view.viewport(), middle)
    state = {
        "spots": spots,
        "ready": window.session.problem is not None and not window.session.importing_engine.running,
        "kinds": [block.kind for block in window.session.design.blocks()],
        "training": bool(window.trainer.live and window.trainer.live.under_way),
        "predicted": run and answer_compiled(run.model, run.problem.data.X).values[:, 1].tolist(),
    }
    with open("state.part", "w") as file:
        json.dump(state, file)
    os.replace("state.part", "state.json")

def start(file, plain=app.start):
    window = plain(file)
    timer = QTimer(window, interval=100, timeout=lambda: tell(window))
    timer.start()
    return window

app.start = start
sys.exit(main(["data.csv"]))
"""


@pytest.fixture
def program(tmp_path):
    def when(condition):
        deadline, path = time.monotonic() + 240, tmp_path / "state.json"
        while not (path.exists() and condition(state := json.loads(path.read_text()))):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        return state

    def drag_in(*names):
        for count, name in enumerate(names):
            spots = when(
                lambda state, count=count: state["ready"] and len(state["kinds"]) == count
            )["spots"]
            hands.drag(spots[name], spots["slot"])
        return when(lambda state: len(state["kinds"]) == len(names))

    def quit_without_saving():
        hands.focus("data.csv")
        hands.do("key", "ctrl+q")
        hands.focus("^Ensemble Workbench$")
        hands.do("key", "alt+d")
        return process.wait(60)

    def start(rows):
        nonlocal process
        mixed_frame(rows).to_csv(tmp_path / "data.csv", index=False)
        process = subprocess.Popen([sys.executable, "-c", WATCHED], cwd=tmp_path, env=environment)
        return hands, when, drag_in, quit_without_saving

    with virtual_screen() as environment:
        hands, process = Hands(environment), None
        yield start
        process.kill()
        process.wait()


def test_drag_a_vote_train_it_export_it_and_quit(program, tmp_path):
    hands, when, drag_in, leave = program(300)
    state = drag_in("Voting", "Logistic regression", "AdaBoost", "Random forest")
    assert state["kinds"] == ["voting", "linear", "adaboost", "random_forest"]
    assert "unsaved" in hands.do("search", "--onlyvisible", "--name", "data.csv", "getwindowname")
    hands.click(state["spots"]["train"])
    predicted = when(lambda state: state["predicted"])["predicted"]
    hands.click(state["spots"]["export"])
    hands.focus("Export the model")
    hands.do("key", "Return")
    hands.focus("Model exported")
    hands.do("key", "Escape")
    assert leave() == 0
    model = pickle.loads((tmp_path / "model.pkl").read_bytes())
    assert model.predict_proba(pd.read_csv(tmp_path / "data.csv"))[:, 1] == pytest.approx(predicted)


def test_closing_in_the_middle_of_a_fit_that_cannot_be_interrupted_exits_cleanly(program):
    hands, when, drag_in, leave = program(40_000)
    hands.click(drag_in("Support vectors")["spots"]["train"])
    when(lambda state: state["training"])
    assert leave() == 0
