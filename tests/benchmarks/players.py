"""The players of bags and of rounds in the real window, as a part of the benchmark `window`."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtWidgets import QApplication

from tests.benchmarks.tables import print_table
from tests.benchmarks.window import TABLE_ROWS, load, longest_stall, started_window
from tests.making import block, mixed_frame
from tests.ui.driving import panel, settle, train, wait_until
from workbench.ui.panels.inside.playing.panel import Large

SCRUBBED_ROWS = 10_000
FRAMES = 60
PLAYERS = ("bags", "rounds")


def _train(window, folder, *, rows, classes, steps):
    path = Path(folder, f"{rows} {classes}.csv")
    mixed_frame(rows, classes).to_csv(path, index=False)
    load(window, path)
    forest = block("random_forest", n_estimators=steps)
    boosting = block("gradient_boosting", n_estimators=3 * steps, early_stopping=False)
    return train(window, block("voting", forest, boosting)).root.members


def _open(window, member, name):
    window.session.select_block(member.uid)
    return panel(window, name)


def _show(player, number):
    """It waits for Qt's own painting. A forced repaint would paint every frame twice."""
    player.slider.setValue(number)
    wait_until(lambda: player.frame.step.number == number)
    QApplication.processEvents()  # the plots' scenes ask for an update
    QApplication.processEvents()


def _scrub(player, frames):
    for number in np.random.default_rng(0).permutation(player.slider.maximum())[:frames]:
        _show(player, int(number) + 1)


def _frame_rate(window, player, large):
    """By the clock, and by the CPU time of all threads, which a busy machine changes less."""
    player.large_choice.choose(large)
    settle(window)
    clock = time.perf_counter()
    cpu = time.process_time()
    _scrub(player, FRAMES)
    by_clock = FRAMES / (time.perf_counter() - clock)
    return f"{by_clock:.0f} ({FRAMES / (time.process_time() - cpu):.0f})"


def _stall(window, member, name):
    def play():
        player = _open(window, member, name)
        for large in player.offers:
            player.large_choice.choose(large)
            _scrub(player, frames=3)
            settle(window)

    return longest_stall(window, play)


def measure():
    window = started_window()
    rates = []
    stalls = []
    with TemporaryDirectory() as folder:
        for classes, target in ((2, "two classes"), (0, "a number")):
            members = _train(window, folder, rows=SCRUBBED_ROWS, classes=classes, steps=100)
            for member, name in zip(members, PLAYERS, strict=True):
                player = _open(window, member, name)
                rate = partial(_frame_rate, window, player)
                rates.append([f"{name.title()}, {target}", rate(Large.OWN), rate(Large.SO_FAR)])
        members = _train(window, folder, rows=TABLE_ROWS, classes=2, steps=3)
        for member, name in zip(members, PLAYERS, strict=True):
            stalls.append([name.title(), _stall(window, member, name)])
    print(f"Frames a second at {SCRUBBED_ROWS:,} rows, and in brackets by CPU time\n")
    print_table(["Player", "One step large", "So far large"], rates)
    print(f"Longest stall at {TABLE_ROWS:,} rows in ms, and in brackets in CPU time\n")
    print_table(["Player", "Opening and playing"], stalls)
    window.session.jobs.shut_down(5)


if __name__ == "__main__":
    measure()
