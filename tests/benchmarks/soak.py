"""Seeded random edits, trainings, stops and undos in the real window.

It fails on a crash, a leak or growing memory.
"""

import gc
import random
import threading
import time

import psutil
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.benchmarks.window import in_real_window
from tests.ui.driving import drop, settle, wait_until
from workbench.engine.core.pool import CORES, THREAD_NAME
from workbench.model.project.samples import SAMPLES
from workbench.runtime.errors import UserError
from workbench.ui import app
from workbench.ui.panels.registry import TABS

LEGS = 4
STEPS = 200  # in each leg
MOST_BLOCKS = 6
CACHE_BYTES = 20 * 2**20  # so that it is full within the first leg, and later growth is a leak
KINDS = (
    "voting",
    "stacking",
    "experts",
    "adaboost",
    "gradient_boosting",
    "extra_trees",
    "tree",
    "linear",
    "knn",
    "naive_bayes",
)
ALLOWED_GROWTH = 1.15


def soak():
    in_real_window("-m", __name__)


def _pause(seconds):
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > end)


class RandomUser:
    def __init__(self, window):
        self.window = window
        self.session = window.session
        self.commands = window.designer.commands
        self.draws = random.Random(0)

    def step(self):
        blocks = self.session.design.blocks()
        self.session.select_block(self.draws.choice(blocks).uid if blocks else None)
        weights = {
            self.train: 4,
            self.add_block: 3,
            self.look: 3,
            self.open_sample: 1,
            self.commands.remove: 1,
            self.commands.switch: 1,
            self.commands.duplicate: 1,
            self.session.undo_stack.undo: 2,
            self.session.undo_stack.redo: 1,
        }
        actions = [action for action, weight in weights.items() for _ in range(weight)]
        self.draws.choice(actions)()
        _pause(0.05)
        for box in self.window.findChildren(QMessageBox):
            box.close()

    def train(self):
        """Half of the trainings are cut short within a second. The others get two more."""
        trainer = self.window.trainer
        trainer.train()
        early_stop = self.draws.choice([trainer.stop, trainer.stop_and_keep, None, None])
        deadline = time.monotonic() + self.draws.random()
        if early_stop is None:
            deadline += 2
        wait_until(lambda: time.monotonic() > deadline or not trainer.live)
        stop = early_stop or trainer.stop
        stop()

    def add_block(self):
        if len(self.session.design.blocks()) >= MOST_BLOCKS:
            self.commands.remove()
            return
        sockets = self.window.designer.view.cards.layout.sockets
        places = [socket.place for socket in sockets if not socket.caption]
        drop(self.window, self.draws.choice(KINDS), self.draws.choice(places or [None]))

    def open_sample(self):
        sample = SAMPLES[self.draws.choice(["moons", "rents", "valley"])]
        self.session.edit("Open", sample.document())

    def look(self):
        self.window.tabs.show_tab(self.draws.choice(list(TABS)))
        self.session.select_rows(self.draws.sample(range(400), 3))


def run():
    window = app.start()
    settle(window)
    errors = []
    window.session.failed.connect(errors.append)
    window.trainer.cache.budget = CACHE_BYTES
    window.opening.open_sample("moons")
    time.sleep(0.1)
    settle(window)
    user = RandomUser(window)
    megabytes = []
    for leg in range(1, LEGS + 1):
        for _ in range(STEPS):
            user.step()
        settle(window)
        gc.collect()
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
        print(
            f"After {STEPS * leg} steps: {megabytes[-1]:.0f} MB, "
            f"{len(QApplication.allWidgets())} widgets, {threading.active_count()} threads",
            flush=True,
        )
    assert window.session.jobs.shut_down(10)
    assert [error for error in errors if not isinstance(error, UserError)] == []
    assert {thread.name for thread in threading.enumerate()} <= {"MainThread", THREAD_NAME}
    assert threading.active_count() <= 1 + 8 * CORES
    assert megabytes[-1] < ALLOWED_GROWTH * megabytes[1]


if __name__ == "__main__":
    run()
