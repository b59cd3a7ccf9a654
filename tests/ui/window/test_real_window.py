"""The whole program in its own process, on a real screen, under a real mouse."""

import json
import pickle
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

from tests.making import mixed_frame
from tests.ui.screen import Hands, virtual_screen

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

WATCHED_PROGRAM = Path(__file__).with_name("watched_program.py")
PATIENCE_SECONDS = 240  # it may have to compile the kernels


class Program:
    def __init__(self, process, hands, state_file):
        self.process = process
        self.hands = hands
        self.state_file = state_file

    def state_when(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            if self.state_file.exists():
                state = json.loads(self.state_file.read_text())
                if condition(state):
                    return state
            assert self.process.poll() is None, "the program has ended"
            assert time.monotonic() < deadline, "the program never got there"
            time.sleep(0.1)

    def drag_in(self, name):
        """From the palette. Returns the state after the drop."""
        before = self.state_when(lambda state: state["ready"])
        self.hands.drag(before["spots"][name], before["spots"]["slot"])
        return self.state_when(lambda state: len(state["kinds"]) > len(before["kinds"]))

    def quit_without_saving(self):
        """Returns the exit code."""
        self.hands.focus("data.csv")
        self.hands.do("key", "ctrl+q")
        self.hands.focus("^Ensemble Workbench$")
        self.hands.do("key", "alt+d")
        return self.process.wait(timeout=60)


@contextmanager
def running_program(folder, *, rows):
    mixed_frame(rows).to_csv(folder / "data.csv", index=False)
    with virtual_screen() as environment:
        process = subprocess.Popen([sys.executable, WATCHED_PROGRAM], cwd=folder, env=environment)
        try:
            yield Program(process, Hands(environment), folder / "state.json")
        finally:
            process.kill()
            process.wait()


def test_drag_a_vote_train_it_export_it_and_quit(tmp_path):
    with running_program(tmp_path, rows=300) as program:
        hands = program.hands
        for name in ("Voting", "Logistic regression", "AdaBoost", "Random forest"):
            state = program.drag_in(name)
        assert state["kinds"] == ["voting", "linear", "adaboost", "random_forest"]
        title = hands.do("search", "--onlyvisible", "--name", "data.csv", "getwindowname")
        assert "unsaved" in title

        hands.click(state["spots"]["train"])
        state = program.state_when(lambda state: state["predicted"])

        hands.click(state["spots"]["export"])
        hands.focus("Export the model")
        hands.do("key", "Return")
        hands.focus("Model exported")
        hands.do("key", "Escape")
        assert program.quit_without_saving() == 0

    model = pickle.loads((tmp_path / "model.pkl").read_bytes())
    probabilities = model.predict_proba(pd.read_csv(tmp_path / "data.csv"))
    assert probabilities[:, 1] == pytest.approx(state["predicted"])


def test_closing_in_the_middle_of_a_fit_that_cannot_be_interrupted_exits_cleanly(tmp_path):
    with running_program(tmp_path, rows=40_000) as program:
        state = program.drag_in("Support vectors")
        program.hands.click(state["spots"]["train"])
        program.state_when(lambda state: state["training"])
        assert program.quit_without_saving() == 0
