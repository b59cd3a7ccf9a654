"""The real window on a virtual screen: event-loop gaps, Stop, sliders and tables."""

import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from tests.benchmarks.tables import print_table
from tests.making import LINEAR, block, mixed_frame
from tests.ui.driving import design, panel, settle, train, wait_until, weights_view
from tests.ui.screen import virtual_screen
from workbench.controller.jobs import THREAD_NAME
from workbench.ui import app

TABLE_ROWS = 300_000
SECONDS_BEFORE_STOP = 2
SCRUBBED_ROUNDS = 150


def in_real_window(*arguments):
    """Runs Python with these arguments on a screen of its own, and gives the seconds it took."""
    with virtual_screen("1600x1000") as environment, TemporaryDirectory() as home:
        environment = environment | {"WORKBENCH_HOME": home}
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], env=environment, check=True)
        return time.perf_counter() - started


def window():
    from tests.benchmarks.large import csv_of  # the measured process need not load the peers

    paths = [str(csv_of(rows)) for rows in (1_000_000, 100_000, 10_000)]
    in_real_window("-m", __name__, *paths)
    in_real_window("-m", __name__, "tables")
    in_real_window("-m", __name__, "combiners")
    in_real_window("-m", "tests.benchmarks.vote_views")
    in_real_window("-m", "tests.benchmarks.tree_view")
    in_real_window("-m", "tests.benchmarks.results_views")
    in_real_window("-m", "tests.benchmarks.players")


def started_window():
    window = app.start()
    settle(window)
    time.sleep(0.1)  # the engine starts to load a moment after the parts
    settle(window)
    return window


def load(window, path):
    window.opening.open_path(Path(path), preview=False)
    settle(window)


def ticking(tick):
    """A timer that is late whenever the event loop is held up."""
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    return timer


def _seconds_until(is_done, *, after):
    started = time.perf_counter()
    after()
    wait_until(is_done)
    return time.perf_counter() - started


def _ms(*seconds):
    return " and ".join(f"{1000 * value:.0f}" for value in seconds) + " ms"


def _event_loop_gaps(name, work):
    ticks = [time.perf_counter()]
    timer = ticking(lambda: ticks.append(time.perf_counter()))
    work()
    timer.stop()
    usual, longest = np.percentile(np.diff(ticks), [99, 100])
    return [f"{name}: event-loop gap, 99th percentile and longest", _ms(usual, longest)]


def _seconds_to_show(weights, rounds):
    move_slider = partial(weights.slider.setValue, rounds)
    return _seconds_until(lambda: weights.frame.rounds == rounds, after=move_slider)


def _seconds_to_stop(window, kind):
    design(window, block(kind, random_state=1))
    trainer = window.trainer
    trainer.train()
    wait_until(lambda: time.monotonic() - trainer.live.started > SECONDS_BEFORE_STOP)
    jobs = [thread for thread in threading.enumerate() if thread.name == THREAD_NAME]
    return _seconds_until(lambda: not any(job.is_alive() for job in jobs), after=trainer.stop)


def _at_a_million_rows(window, path):
    vote = block(
        "voting",
        block("adaboost", n_estimators=50),
        block("random_forest", n_estimators=4),
        block("gradient_boosting", n_estimators=50),
    )
    rows = [
        _event_loop_gaps("Loading 1M × 30", partial(load, window, path)),
        _event_loop_gaps("Training on it", partial(train, window, vote)),
    ]
    weights = panel(window, "weights")
    slowest = max(_seconds_to_show(weights, rounds) for rounds in (25, 3, 40, 24))
    rows.append(["Showing another round at 1M rows, slowest", _ms(slowest)])
    for kind in ("adaboost", "random_forest", "gradient_boosting", "tree"):
        seconds = _seconds_to_stop(window, kind)
        rows.append([f"Stop until {kind} has left the CPU, 1M rows", _ms(seconds)])
    return rows


def _weight_slider(window, path):
    load(window, path)
    kinds = ("adaboost", "random_forest", "gradient_boosting")
    ensembles = [block(kind, n_estimators=10) for kind in kinds]
    train(window, block("voting", LINEAR, block("tree", max_depth=6), *ensembles))
    slider = next(iter(panel(window, "combine").weights.members.values())).slider
    times = []
    for value in range(20, 200, 12):
        move_slider = partial(slider.setValue, value)
        times.append(_seconds_until(lambda: window.trainer.matches, after=move_slider))
        settle(window)
    title = "A weight slider's new scores at 100,000 rows and 5 members, median and slowest"
    return [title, _ms(np.median(times), max(times))]


def _scrubbing(window, path):
    load(window, path)
    train(window, block("adaboost", n_estimators=200))
    rows = []
    for view in panel(window, "weights").buttons:
        weights = weights_view(window, view.name)
        seconds = sum(_seconds_to_show(weights, rounds) for rounds in range(SCRUBBED_ROUNDS))
        title = f"Scrubbing Sample weights at 10,000 rows: {view.value}"
        rows.append([title, f"{SCRUBBED_ROUNDS / seconds:.0f} frames a second"])
    return rows


def measure(million, hundred_thousand, ten_thousand):
    """Each argument is a file with so many rows."""
    window = started_window()
    rows = _at_a_million_rows(window, million)
    rows.append(_weight_slider(window, hundred_thousand))
    rows += _scrubbing(window, ten_thousand)
    print_table(["In the window", "Measured"], rows)
    window.session.jobs.shut_down(5)


def longest_stall(window, gesture):
    """In ms, by the clock and by the GUI thread's CPU time, which a busy machine changes less."""
    ticks = []

    def tick():
        ticks.append((time.perf_counter(), time.thread_time()))

    timer = ticking(tick)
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
        last_row = QPoint(10, view.rowViewportPosition(TABLE_ROWS - 1) + 5)
        QTest.mouseClick(view.viewport(), left, shift, last_row)

    def select_all():
        QTest.keyClick(view, Qt.Key.Key_A, control)

    def copy():
        QTest.keyClick(view, Qt.Key.Key_C, control)

    def click_header():
        third_column = QPoint(header.sectionViewportPosition(2) + 15, 8)
        QTest.mouseClick(header.viewport(), left, plain, third_column)

    stalls = []
    for gesture in (select_to_the_end, shift_click_last_row, select_all):
        click_first_row()
        stalls.append(longest_stall(window, gesture))
    view.horizontalScrollBar().setValue(0)
    stalls.append(longest_stall(window, view.window().repaint))
    stalls.append(longest_stall(window, click_header))
    stalls.append(longest_stall(window, copy))
    return stalls


def measure_tables():
    window = started_window()
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        mixed_frame(TABLE_ROWS).to_csv(path, index=False)
        load(window, path)
        run = train(window, block("adaboost", n_estimators=3))
        rows = [
            ["Data", *table_stalls(window, panel(window, "data").rows)],
            ["Errors", *table_stalls(window, panel(window, "errors").table.view)],
            ["Sample weights", *table_stalls(window, weights_view(window, "ROWS").table.view)],
        ]
        window.export_dialogs.score_path(run, path, matches={})
        settle(window)
        rows.append(["Scored file", *table_stalls(window, panel(window, "list").table)])
    print(
        f"Longest stall at {TABLE_ROWS:,} rows in ms, "
        "and in brackets in the GUI thread's CPU time\n"
    )
    gestures = [
        "Shift+End, Ctrl+Shift+End",
        "Shift-click",
        "Ctrl+A",
        "Repaint",
        "Header click",
        "Ctrl+C",
    ]
    print_table(["Table", *gestures], rows)
    window.session.jobs.shut_down(5)


def measure_combiners():
    window = started_window()
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        mixed_frame(TABLE_ROWS).to_csv(path, index=False)
        load(window, path)
    members = (LINEAR, block("adaboost", n_estimators=3))
    rows = []
    for kind, views in (("experts", ["experts"]), ("stacking", ["stack", "map", "training"])):
        train(window, block(kind, *members))
        for name in views:
            opening = longest_stall(window, partial(panel, window, name))
            every_other_row = partial(window.session.select_rows, np.arange(0, TABLE_ROWS, 2))
            rows.append([name, opening, longest_stall(window, every_other_row)])
    print(f"Longest stall at {TABLE_ROWS:,} rows in ms, and in the GUI thread's CPU time\n")
    print_table(["View", "Opening", "Selecting half of the rows"], rows)
    window.session.jobs.shut_down(5)


if __name__ == "__main__":
    if sys.argv[1:] == ["tables"]:
        measure_tables()
    elif sys.argv[1:] == ["combiners"]:
        measure_combiners()
    else:
        measure(*sys.argv[1:])
