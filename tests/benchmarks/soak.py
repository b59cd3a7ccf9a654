"""Seeded random edits, trainings, stops and undos in the real window. It fails on a crash, a leak or growing memory."""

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
from workbench.ui.panels.tabs import TITLES

STEPS, LEGS = 200, 4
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


def _step(window, draws):
    session, commands, blocks = (
        window.session,
        window.designer.commands,
        window.session.design.blocks(),
    )
    session.select_block(draws.choice(blocks).uid if blocks else None)
    sockets = [
        socket.place for socket in window.designer.view.cards.layout.sockets if not socket.caption
    ]

    def train():
        window.trainer.train()
        ending, deadline = (
            draws.choice([window.trainer.stop, window.trainer.stop_and_keep, None, None]),
            time.monotonic() + draws.random(),
        )
        wait_until(
            lambda: time.monotonic() > deadline + 2 * (ending is None) or not window.trainer.live
        )
        (ending or window.trainer.stop)()

    def add():
        drop(window, draws.choice(KINDS), draws.choice(sockets or [None])) if len(
            blocks
        ) < 6 else commands.remove()

    def sample():
        session.edit("Open", SAMPLES[draws.choice(["moons", "rents", "valley"])].document())

    def look():
        window.tabs.show_panel(draws.choice(list(TITLES)))
        session.select_rows(draws.sample(range(400), 3))

    others = (
        commands.remove,
        commands.switch,
        commands.duplicate,
        session.undo_stack.undo,
        session.undo_stack.undo,
        session.undo_stack.redo,
    )
    draws.choice([train, train, train, train, add, add, add, look, look, look, sample, *others])()
    pause = time.monotonic() + 0.05
    wait_until(lambda: time.monotonic() > pause)
    for box in window.findChildren(QMessageBox):
        box.close()


def run():
    window, draws, errors, legs = app.start(), random.Random(0), [], []
    window.session.failed.connect(errors.append)
    window.trainer.cache.budget = (
        20 * 2**20
    )  # so that it is full within the first leg, and later growth is a leak
    window.opening.open_sample("moons")
    time.sleep(0.1)
    settle(window)
    for _ in range(LEGS):
        for _ in range(STEPS):
            _step(window, draws)
        settle(window)
        gc.collect()
        legs.append(psutil.Process().memory_info().rss / 1e6)
        print(
            (
                f"After {STEPS * len(legs)} steps: {legs[-1]:.0f} MB, {len(QApplication.allWidgets())} widgets, "
                f"{threading.active_count()} threads"
            ),
            flush=True,
        )
    assert window.session.jobs.shut_down(10)
    assert [error for error in errors if not isinstance(error, UserError)] == []
    assert {thread.name for thread in threading.enumerate()} <= {
        "MainThread",
        THREAD_NAME,
    } and threading.active_count() <= 1 + 8 * CORES
    assert legs[-1] < ALLOWED_GROWTH * legs[1]


if __name__ == "__main__":
    run()
