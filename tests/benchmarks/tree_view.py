"""The tree viewer in the real window: stepping through a forest, and a tree of 300,000 rows."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from tests.benchmarks.tables import print_table
from tests.benchmarks.window import TABLE_ROWS, load, longest_stall, started_window
from tests.making import block, mixed_frame
from tests.ui.driving import panel, train, wait_until

SCRUBBED_ROWS = 10_000
SCRUBBED_TREES = 40
EVERY_LEVEL = 999


def _tree_view(window, rows, record):
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        mixed_frame(rows).to_csv(path, index=False)
        load(window, path)
    train(window, record)
    return panel(window, "tree")


def _show_next_tree(view):
    shown = view.tree
    view.step_slider.setValue(view.step_slider.value() + 1)
    wait_until(lambda: view.tree is not shown)
    QApplication.processEvents()  # which paints it


def _scrubbing(window):
    view = _tree_view(
        window, SCRUBBED_ROWS, block("random_forest", n_estimators=SCRUBBED_TREES + 1)
    )
    started = time.perf_counter()
    cpu_started = time.process_time()
    for _ in range(SCRUBBED_TREES):
        _show_next_tree(view)
    by_clock = SCRUBBED_TREES / (time.perf_counter() - started)
    by_cpu = SCRUBBED_TREES / (time.process_time() - cpu_started)
    return ["Trees a second at 10,000 rows", f"{by_clock:.0f} ({by_cpu:.0f})"]


def _stalls(window):
    view = _tree_view(window, TABLE_ROWS, block("random_forest", n_estimators=2))
    plot = view.plot
    gestures = {
        "Another tree": partial(_show_next_tree, view),
        "A row's path": partial(view.row_number.setValue, 7),
        "Unfolding every level": partial(view.levels.setValue, EVERY_LEVEL),
        "Selecting the root's rows": lambda: plot.clicked(0.4, plot.boxes.arrangement.line[0]),
        "Zooming": lambda: plot.zoom.scale(0.05, plot.box.viewRect().center()),
    }
    stalls = [[f"{name}, ms", longest_stall(window, act)] for name, act in gestures.items()]
    return [["Tree at 300,000 rows", view.tree.size_in_words()], *stalls]


if __name__ == "__main__":
    window = started_window()
    figures = [_scrubbing(window), *_stalls(window)]
    print_table(["Tree viewer", "By the clock (by CPU time)"], figures)
    window.session.jobs.shut_down(5)
