"""A million rows: reading them, training on them, and replaying their weights."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.speed import THREE, made
from tests.benchmarks.tables import print_table, timed
from tests.making import LINEAR, block, problem_of
from workbench import engine
from workbench.engine.boosting.history import History
from workbench.engine.core.scope import scoped
from workbench.evaluation.fits import bytes_in
from workbench.model.insight.weight_views import frame_at

FOLDER = tempfile.TemporaryDirectory()
MEASURED = """
import json, sys, time, psutil
{imports}
before, started = psutil.Process().memory_info().rss, time.perf_counter()
extra = {work}
seconds = time.perf_counter() - started
peak = 1024 * int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
print(seconds, peak / 1e6, (peak - before) / 1e6, extra / 1e6)
"""


@cache
def csv_of(rows):
    X, y = made(rows, 29)
    pd.DataFrame(X.round(5)).add_prefix("x").assign(y=y).to_csv(
        path := Path(FOLDER.name, f"{rows}.csv"), index=False
    )
    return path


def _measured(imports, work):
    """Seconds, peak MB, MB above the start, and the work's own figure, in a fresh process."""
    done = subprocess.run(
        [sys.executable, "-c", MEASURED.format(imports=imports, work=work)],
        stdout=subprocess.PIPE,
        check=True,
    )
    return [float(figure) for figure in done.stdout.split()]


def reading():
    path = str(csv_of(1_000_000))
    readers = (
        ("import pandas", f"pandas.read_csv({path!r}).memory_usage().sum()"),
        ("from workbench.data.reading.tables import read_table", f"read_table({path!r}).rows"),
    )
    theirs, ours = np.median([[_measured(*reader) for reader in readers] for _ in range(7)], axis=0)
    rows = [
        [name, s, f"{s / theirs[0]:.2f}×", added, f"{added / theirs[3]:.2f}×"]
        for name, (s, _, added, _) in (("pandas", theirs), ("Ours", ours))
    ]
    print_table(
        ["1M × 30 CSV", "Seconds", "Of pandas' time", "Peak MB added", "Of the frame's size"], rows
    )


TRAINING = """
from tests.making import *
from workbench.data.reading.tables import read_table
from workbench.engine.warm_up import warm_up
from workbench.evaluation.fits import bytes_in
warm_up()
def models(path, record):
    run = Training(pose(read_table(path), Setup("y")), design_from_record(record), Cache()).run()
    return bytes_in([fit.model for fit in run.fits.values()])
"""


def scale():
    design, rows = (
        block("voting", LINEAR, THREE[0], block("random_forest", n_estimators=20), THREE[2]),
        [],
    )
    for count in (100_000, 1_000_000):
        seconds, peak, _, models = _measured(
            TRAINING, f"models({str(csv_of(count))!r}, {design!r})"
        )
        rows.append([f"{count:,}", seconds, peak, models])
    print_table(
        ["Rows × 30: read, 5 folds and the final fit", "Seconds", "Peak MB", "Of which models"],
        rows,
    )


def history():
    X, y = made(1_000_000)
    small, rows = problem_of(pd.DataFrame(X[:50]).add_prefix("x").assign(y=y[:50])), []
    problem = type(small)(
        **{**vars(small), "data": type(small.data)(X, y, 2, (), y, ()), "rows": np.arange(len(y))}
    )
    for algorithm in ("discrete", "real"):
        heard = []
        with scoped(
            listener=lambda _, event, heard=heard: heard.append(event),
            watched=True,
            keeps_history=True,
        ):
            engine.AdaBoostClassifier(n_estimators=500, algorithm=algorithm).fit(X, y)
        kept = next(event for event in heard if isinstance(event, History))
        times = [
            timed(lambda at=at, kept=kept: frame_at(problem, kept, at))[0]
            for at in (1, 24, 75, 125, 275, 333, 475, 499)
        ]
        rows.append(
            [algorithm, str(len(kept)), (bytes_in(kept) - X.nbytes) / 1e6, 1000 * max(times)]
        )
    print_table(["Weight history of 1M rows", "Rounds", "MB", "Slowest round, ms"], rows)
