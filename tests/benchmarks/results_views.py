"""Results, Explain and Use in the real window: stalls on a large table, and the cut-off's pace."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.tables import print_table
from tests.benchmarks.window import TABLE_ROWS, load, longest_stall, started_window
from tests.making import LINEAR, TREE, block, mixed_frame
from tests.ui.driving import panel, train, wait_until

SCRUBBED_ROWS = 10_000
THRESHOLDS = [step / 100 for step in range(10, 90)]


def _train_on(window, n_rows, folder):
    path = Path(folder, f"{n_rows}.csv")
    mixed_frame(n_rows).to_csv(path, index=False)
    load(window, path)
    train(window, block("voting", LINEAR, TREE))


def _stalls(window):
    rows = []
    for name in ("scores", "results", "errors", "explain", "cut_off"):
        rows.append([f"Opening {name}", longest_stall(window, partial(panel, window, name))])
    move = partial(panel(window, "cut_off").controls.move_to, 0.3)
    rows.append(["Moving the threshold", longest_stall(window, move)])
    return rows


def _show_threshold(cut_off, threshold):
    cut_off.controls.drag_to(threshold)
    wait_until(lambda: cut_off.outcome.threshold == threshold)


def _threshold_pace(window):
    cut_off = panel(window, "cut_off")
    started = time.perf_counter()
    cpu_started = time.process_time()
    for threshold in THRESHOLDS:
        _show_threshold(cut_off, threshold)
    by_clock = len(THRESHOLDS) / (time.perf_counter() - started)
    by_cpu = len(THRESHOLDS) / (time.process_time() - cpu_started)
    return f"{by_clock:.0f} frames a second ({by_cpu:.0f} a second of CPU time)"


def measure():
    window = started_window()
    with TemporaryDirectory() as folder:
        _train_on(window, SCRUBBED_ROWS, folder)
        print(f"Dragging the threshold at {SCRUBBED_ROWS:,} rows: {_threshold_pace(window)}\n")
        window.tabs.show_panel("data")
        _train_on(window, TABLE_ROWS, folder)
        stalls = _stalls(window)
    print_table([f"At {TABLE_ROWS:,} rows", "Longest stall in ms (GUI thread's CPU)"], stalls)
    window.session.jobs.shut_down(5)


if __name__ == "__main__":
    measure()
