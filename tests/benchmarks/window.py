"""The real window on a virtual screen: start-up, event-loop gaps, Stop, scrubbing and sliders."""

import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.ui.screen import virtual_screen

FIRST_FRAME = """
import os
from PySide6.QtCore import QTimer
from workbench.ui import app
window = app.start()
QTimer.singleShot(0, lambda: (window.repaint(), os._exit(0)))
app.QApplication.exec()
"""


def in_real_window(*arguments):
    with virtual_screen("1600x1000") as environment, TemporaryDirectory() as home:
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], env=environment | {"WORKBENCH_HOME": home}, check=True)
        return time.perf_counter() - started


def window():
    from tests.benchmarks.large import csv_of

    print(f"Start to first frame: {min(in_real_window('-c', FIRST_FRAME) for _ in range(4)):.2f} s\n", flush=True)
    in_real_window("-m", __name__, *(str(csv_of(rows)) for rows in (1_000_000, 100_000, 10_000)))


def measure(million, hundred_thousand, ten_thousand):
    import numpy as np
    from PySide6.QtCore import Qt, QTimer

    from tests.benchmarks.tables import print_table
    from tests.making import LINEAR, block
    from tests.ui.driving import design, panel, settle, train, wait_until
    from workbench.controller.jobs import THREAD_NAME
    from workbench.ui import app

    window, ticks, rows = app.start(), [], []
    time.sleep(0.1)
    settle(window)
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()

    def gaps(name, work):
        ticks[:] = [time.perf_counter()]
        work()
        settle(window)
        rows.append(
            [
                f"{name}: event-loop gap, 99th percentile and longest",
                "{:.0f} and {:.0f} ms".format(*np.percentile(np.diff(ticks), [99, 100]) * 1000),
            ]
        )

    def seconds(work, done):
        started = time.perf_counter()
        work()
        wait_until(done)
        return time.perf_counter() - started

    def load(path):
        window.opening.open_path(Path(path), preview=False)
        settle(window)

    def shown(weights, at):
        return seconds(lambda: weights.slider.setValue(at), lambda: weights.frame.rounds == at)

    gaps("Loading 1M × 30", lambda: load(million))
    few = {"n_estimators": 50}
    gaps(
        "Training on it",
        lambda: train(
            window,
            block(
                "voting",
                block("adaboost", **few),
                block("random_forest", n_estimators=4),
                block("gradient_boosting", **few),
            ),
        ),
    )
    weights = panel(window, "weights")
    rows.append(
        [
            "Showing another round at 1M rows, slowest",
            f"{1000 * max(shown(weights, at) for at in (25, 3, 40, 24)):.0f} ms",
        ]
    )
    for kind in ("adaboost", "random_forest", "gradient_boosting", "tree"):
        design(window, block(kind, random_state=1))
        window.trainer.train()
        wait_until(lambda: time.monotonic() - window.trainer.live.started > 2)
        jobs = [thread for thread in threading.enumerate() if thread.name == THREAD_NAME]
        left = seconds(window.trainer.stop, lambda jobs=jobs: not any(thread.is_alive() for thread in jobs))
        rows.append([f"Stop until {kind} has left the CPU, 1M rows", f"{1000 * left:.0f} ms"])
    load(hundred_thousand)
    few = {"n_estimators": 10}
    train(
        window,
        block(
            "voting",
            LINEAR,
            block("tree", max_depth=6),
            *(block(kind, **few) for kind in ("adaboost", "random_forest", "gradient_boosting")),
        ),
    )
    slider, times = next(iter(panel(window, "combine").sliders.values())), []
    for value in range(20, 200, 12):
        times.append(seconds(lambda value=value: slider.setValue(value), lambda: window.trainer.matches))
        settle(window)
    rows.append(
        [
            "A weight slider's new scores at 100,000 rows and 5 members, median and slowest",
            f"{1000 * np.median(times):.0f} and {1000 * max(times):.0f} ms",
        ]
    )
    load(ten_thousand)
    train(window, block("adaboost", n_estimators=200))
    weights = panel(window, "weights")
    rows.append(
        ["Scrubbing at 10,000 rows", f"{150 / sum(shown(weights, at) for at in range(150)):.0f} frames a second"]
    )
    print_table(["In the window", "Measured"], rows)
    window.session.jobs.shut_down(5)


if __name__ == "__main__":
    measure(*sys.argv[1:])
