"""The real window on a virtual screen: start-up, event-loop gaps, Stop, scrubbing, sliders and tables."""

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
TABLE_ROWS = 300_000


def in_real_window(*arguments):
    with virtual_screen("1600x1000") as environment, TemporaryDirectory() as home:
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, *arguments], env=environment | {"WORKBENCH_HOME": home}, check=True
        )
        return time.perf_counter() - started


def window():
    from tests.benchmarks.large import csv_of

    print(
        f"Start to first frame: {min(in_real_window('-c', FIRST_FRAME) for _ in range(4)):.2f} s\n",
        flush=True,
    )
    in_real_window("-m", __name__, *(str(csv_of(rows)) for rows in (1_000_000, 100_000, 10_000)))
    in_real_window("-m", __name__, "tables")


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
    timer = QTimer(
        interval=5,
        timerType=Qt.TimerType.PreciseTimer,
        timeout=lambda: ticks.append(time.perf_counter()),
    )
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
        left = seconds(
            window.trainer.stop, lambda jobs=jobs: not any(thread.is_alive() for thread in jobs)
        )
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
        times.append(
            seconds(lambda value=value: slider.setValue(value), lambda: window.trainer.matches)
        )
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
        [
            "Scrubbing at 10,000 rows",
            f"{150 / sum(shown(weights, at) for at in range(150)):.0f} frames a second",
        ]
    )
    print_table(["In the window", "Measured"], rows)
    window.session.jobs.shut_down(5)


def longest_stall(window, gesture):
    """In ms: by the clock, and in the GUI thread's own CPU time, which a busy machine changes less."""
    import numpy as np
    from PySide6.QtCore import Qt, QTimer

    from tests.ui.driving import settle, wait_until

    ticks = []

    def tick():
        ticks.append((time.perf_counter(), time.thread_time()))

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    tick()
    gesture()
    settle(window)
    painted = time.monotonic() + 0.3  # tables of rows repaint after a pause
    wait_until(lambda: time.monotonic() > painted)
    tick()
    timer.stop()
    clock, cpu = 1000 * np.diff(ticks, axis=0).max(axis=0)
    return f"{clock:.0f} ({cpu:.0f})"


def table_stalls(window, view):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    from tests.ui.driving import settle

    left = Qt.MouseButton.LeftButton
    plain = Qt.KeyboardModifier.NoModifier
    shift = Qt.KeyboardModifier.ShiftModifier
    control = Qt.KeyboardModifier.ControlModifier
    header = view.horizontalHeader()

    def click_first_row():
        view.scrollToTop()
        QTest.mouseClick(view.viewport(), left, plain, QPoint(10, 10))
        settle(window)

    def select_to_the_end():
        QTest.keyClick(view, Qt.Key.Key_End, shift)
        QTest.keyClick(view, Qt.Key.Key_End, shift | control)

    def shift_click_last_row():
        view.scrollToBottom()
        QTest.mouseClick(
            view.viewport(), left, shift, QPoint(10, view.rowViewportPosition(TABLE_ROWS - 1) + 5)
        )

    def click_header():
        QTest.mouseClick(
            header.viewport(), left, plain, QPoint(header.sectionViewportPosition(2) + 15, 8)
        )

    stalls = []
    for gesture in (
        select_to_the_end,
        shift_click_last_row,
        lambda: QTest.keyClick(view, Qt.Key.Key_A, control),
    ):
        click_first_row()
        stalls.append(longest_stall(window, gesture))
    view.horizontalScrollBar().setValue(0)
    return [
        *stalls,
        longest_stall(window, view.window().repaint),
        longest_stall(window, click_header),
    ]


def measure_tables():
    from tests.benchmarks.tables import print_table
    from tests.making import block, mixed_frame
    from tests.ui.driving import panel, settle, train
    from workbench.model.export.export import model_state
    from workbench.ui import app
    from workbench.ui.dialogs.export_dialogs import ScoredFile

    window = app.start()
    time.sleep(0.1)
    settle(window)
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        mixed_frame(TABLE_ROWS).to_csv(path, index=False)
        window.opening.open_path(path, preview=False)
        settle(window)
        run = train(window, block("adaboost", n_estimators=3))
        rows = [
            ["Data", *table_stalls(window, panel(window, "data").rows)],
            ["Errors", *table_stalls(window, panel(window, "errors").rows)],
            ["Sample weights", *table_stalls(window, panel(window, "weights").table.view)],
        ]
        window.export_dialogs.score_path(lambda: model_state(run), path, {}, path)
        settle(window)
        rows.append(["Scored file", *table_stalls(window, window.findChild(ScoredFile).table)])
    print(
        f"Longest stall at {TABLE_ROWS:,} rows in ms, and in brackets in the GUI thread's CPU time\n"
    )
    print_table(
        ["Table", "Shift+End, Ctrl+Shift+End", "Shift-click", "Ctrl+A", "Repaint", "Header click"],
        rows,
    )
    window.session.jobs.shut_down(5)


if __name__ == "__main__":
    if sys.argv[1:] == ["tables"]:
        measure_tables()
    else:
        measure(*sys.argv[1:])
