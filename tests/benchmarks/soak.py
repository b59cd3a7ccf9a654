"""Seeded random edits, steps, trainings, stops, scorings, saves and undos in the real window.

It fails on a crash, a leak or growing memory, or if some view was never drawn.
"""

import ctypes
import gc
import random
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PySide6.QtWidgets import QApplication, QDialog

from tests.benchmarks.window import in_real_window
from tests.making import LINEAR, TREE, block
from tests.ui.driving import drop, panel, settle, train, wait_until
from workbench.controller.step_editing import edit_steps
from workbench.data.new_steps import filter_step, formula_step, repeats_step
from workbench.engine.core.pool import CORES, THREAD_NAME
from workbench.model.problem.step_edits import with_step_at, without_step
from workbench.model.project.project import Project
from workbench.model.project.samples import SAMPLES
from workbench.runtime.errors import UserError
from workbench.ui import app
from workbench.ui.panels.panel import CONTENT_PAGE
from workbench.ui.panels.registry import TABS

LEGS = 4
STEPS = 100  # in each leg, which ends with a tour of every view
MOST_BLOCKS = 6
MOST_STEPS = 3
CACHE_BYTES = 20 * 2**20  # so that it is full within the first leg, and later growth is a leak
KINDS = (
    "voting",
    "stacking",
    "experts",
    "bagging",
    "adaboost",
    "gradient_boosting",
    "extra_trees",
    "tree",
    "linear",
    "knn",
    "naive_bayes",
)
SAMPLE_NAMES = ("moons", "rents", "valley")
FEW = {"n_estimators": 10}
# Between them, its blocks offer every view.
TOURED = block(
    "voting",
    block("stacking", LINEAR, block("gradient_boosting", **FEW)),
    block("experts", LINEAR, TREE),
    block("bagging", TREE, **FEW),
    block("adaboost", **FEW),
)
VIEWS = [view.name for tab in TABS.values() for view in tab.views]
SEARCH_SECONDS = 1
ALLOWED_GROWTH = 1.15


def soak():
    in_real_window("-m", __name__)


def _pause(seconds):
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > end)


class RandomUser:
    def __init__(self, window, folder):
        self.window = window
        self.folder = folder
        self.session = window.session
        self.commands = window.designer.commands
        self.draws = random.Random(0)
        self.drawn_views = set()

    def step(self):
        blocks = self.session.design.blocks()
        self.session.select_block(self.draws.choice(blocks).uid if blocks else None)
        weights = {
            self.train: 4,
            self.add_block: 3,
            self.look: 8,
            self.change_steps: 2,
            self.score_file: 2,
            self.save_and_reopen: 1,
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
        for dialog in self.window.findChildren(QDialog):
            dialog.close()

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

    def open_sample(self, name=None):
        sample = SAMPLES[name or self.draws.choice(SAMPLE_NAMES)]
        self.session.edit("Open", sample.document())

    def look(self):
        tabs = self.window.tabs
        name = self.draws.choice(list(TABS))
        tabs.show_tab(name)
        offered = [button for button in tabs.pages[name].buttons.values() if button.isVisible()]
        if offered:
            self.draws.choice(offered).click()
        self.session.select_rows(self.draws.sample(range(300), 3))

    def change_steps(self):
        table = self.session.document.table
        setup = self.session.document.setup
        n_steps = len(setup.steps)
        if n_steps >= MOST_STEPS:
            edit = without_step(setup, table, self.draws.randrange(n_steps))
        else:
            edit = with_step_at(setup, table, n_steps, self._new_step(table))
        edit_steps(self.session, "Change the steps", edit)

    def _new_step(self, table):
        number = next(column for column in table.columns if column.type == "number")
        least = np.nanquantile(number.values, self.draws.random() / 4)
        steps = [
            formula_step(f"made {self.draws.randrange(10**6)}", f"[{number.name}] ^ 2", table),
            filter_step(f"[{number.name}] > {least:.2f}", table),
            repeats_step([number.name], table),
        ]
        return self.draws.choice(steps)

    def score_file(self):
        """New rows of the open table's kind, which the run on show may not be of."""
        run = self.window.trainer.run
        if run is None:
            return
        name = self.session.document.table.name
        sample = next(sample for sample in SAMPLES.values() if sample.card.title == name)
        path = self.folder / f"{name}.csv"
        if not path.exists():
            sample.make(np.random.default_rng(1)).to_csv(path, index=False)
        self.window.export_dialogs.score_path(run, path, matches={})

    def save_and_reopen(self):
        storage = self.window.storage
        path = self.folder / "project.ewb"
        document = self.session.document
        storage.save(path)
        settle(self.window)
        storage.open(path, confirm=lambda replace_work: replace_work())
        settle(self.window)
        assert self.session.document is not document
        assert self.session.document.setup == document.setup

    def tour(self, sample_name):
        """Unlike `look`, it gives each view something to draw, and waits until it has."""
        self.open_sample(sample_name)
        settle(self.window)
        self.window.trainer.auto_build(SEARCH_SECONDS)
        self._visit("search")
        self.change_steps()
        train(self.window, TOURED)
        self.score_file()
        settle(self.window)
        for name in VIEWS:
            self._visit(name)

    def _visit(self, name):
        if panel(self.window, name).currentIndex() == CONTENT_PAGE:
            self.drawn_views.add(name)


def _megabytes_held(window):
    """Without the runs, whose size is a matter of luck, or what the allocator keeps spare."""
    window.storage.begin(Project(window.session.document), path=None)
    settle(window)
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return psutil.Process().memory_info().rss / 1e6


def run(folder):
    window = app.start()
    settle(window)
    errors = []
    window.session.failed.connect(errors.append)
    window.trainer.cache.budget = CACHE_BYTES
    window.opening.open_sample("moons")
    time.sleep(0.1)
    settle(window)
    user = RandomUser(window, folder)
    megabytes = []
    for leg in range(1, LEGS + 1):
        for _ in range(STEPS):
            user.step()
        user.tour("moons" if leg % 2 else "rents")
        resident = psutil.Process().memory_info().rss / 1e6
        megabytes.append(_megabytes_held(window))
        print(
            f"After {STEPS * leg} steps: {resident:.0f} MB resident, {megabytes[-1]:.0f} MB held, "
            f"{len(QApplication.allWidgets())} widgets, {threading.active_count()} threads, "
            f"{len(user.drawn_views)} of {len(VIEWS)} views drawn",
            flush=True,
        )
    sys.excepthook = sys.__excepthook__  # the window's would keep a failure below to itself
    assert window.session.jobs.shut_down(10)
    crashes = [error for error in errors if not isinstance(error, UserError)]
    if crashes:
        raise ExceptionGroup("The window met errors of its own", crashes)
    assert user.drawn_views == set(VIEWS), set(VIEWS) - user.drawn_views
    assert {thread.name for thread in threading.enumerate()} <= {"MainThread", THREAD_NAME}
    assert threading.active_count() <= 1 + 8 * CORES
    assert megabytes[-1] < ALLOWED_GROWTH * megabytes[1]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        run(Path(scratch))
