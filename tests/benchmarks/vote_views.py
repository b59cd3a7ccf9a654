"""A vote's views in the real window: a weight's frames a second, and stalls on a large table."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.tables import print_table
from tests.benchmarks.window import TABLE_ROWS, load, longest_stall, started_window
from tests.making import LINEAR, TREE, block, mixed_frame
from tests.ui.driving import choose, panel, train, wait_until

VOTE = block("voting", LINEAR, TREE, block("naive_bayes"))
SCRUBBED_ROWS = 10_000
FRAMES = 40


def open_trained(window, folder, rows):
    path = Path(folder, f"{rows}.csv")
    mixed_frame(rows).to_csv(path, index=False)
    load(window, path)
    return train(window, VOTE)


def weight_frames(window, run):
    maps = panel(window, "member_maps")
    weights = window.trainer.shown_weights(run.root.uid)
    started = np.array([time.perf_counter(), time.process_time()])
    for step in range(FRAMES):
        before = maps.map.shade
        window.session.set_weight(run.root.members[0].uid, step / 100, weights, gesture="weight")
        wait_until(lambda before=before: maps.map.shade is not before)
    clock, cpu = FRAMES / ([time.perf_counter(), time.process_time()] - started)
    return [
        f"Frames a second as a weight moves, {SCRUBBED_ROWS:,} rows",
        f"{clock:.0f} ({cpu:.0f})",
    ]


def stalls(window):
    gestures = {
        f"Opening {name}": partial(panel, window, name)
        for name in ("vote_row", "combine", "agreement", "member_maps")
    }
    gestures["Another column"] = lambda: choose(window, panel(window, "member_maps").up, "colour")
    gestures["Selecting half the rows"] = partial(
        window.session.select_rows, np.arange(0, TABLE_ROWS, 2)
    )
    return [
        [f"{title}, {TABLE_ROWS:,} rows: longest stall in ms", longest_stall(window, gesture)]
        for title, gesture in gestures.items()
    ]


def measure():
    window = started_window()
    with TemporaryDirectory() as folder:
        rows = [weight_frames(window, open_trained(window, folder, SCRUBBED_ROWS))]
        open_trained(window, folder, TABLE_ROWS)
        rows += stalls(window)
    print_table(["A vote's views", "By the clock (by CPU time)"], rows)
    window.session.jobs.shut_down(5)


if __name__ == "__main__":
    measure()
