"""A million rows: reading them, training on them, and replaying their weights."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.benchmarks.speed import ADABOOST, BOOSTER, made_data
from tests.benchmarks.tables import print_table, timed
from tests.making import LINEAR, block, frame_of, problem_of
from workbench import engine
from workbench.engine.boosting.history import History
from workbench.engine.core.scope import scoped
from workbench.evaluation.fits import bytes_in
from workbench.model.insight.weights.frame import frame_at

MILLION = 1_000_000
FOLDER = tempfile.TemporaryDirectory()
MEASURED = """
import time, psutil
{preparation}
before = psutil.Process().memory_info().rss
started = time.perf_counter()
result = {work}
seconds = time.perf_counter() - started
peak_line = next(line for line in open("/proc/self/status") if "VmHWM" in line)
peak = 1024 * int(peak_line.split()[1])
print(seconds, peak / 1e6, (peak - before) / 1e6, result / 1e6)
"""
TRAINING = """
from workbench.data.reading.tables import read_table
from workbench.engine.warm_up import warm_up
from workbench.evaluation.fits import Cache, bytes_in
from workbench.model.design.design_json import design_from_record
from workbench.model.problem.setup import Setup
from workbench.model.problem.building import build_problem
from workbench.model.training.training import Training

def model_bytes(path, record):
    problem = build_problem(read_table(path), Setup(target="y"))
    run = Training(problem, design_from_record(record), Cache()).run()
    return bytes_in([fit.model for fit in run.fits.values()])

warm_up()
"""
READING_REPEATS = 7
SHOWN_ROUNDS = (1, 24, 75, 125, 275, 333, 475, 499)


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    added_mb: float  # at the peak, above the start
    result_mb: float  # if the work gives a number of bytes


@cache
def csv_of(rows):
    X, y = made_data(rows, columns=29)
    path = Path(FOLDER.name, f"{rows}.csv")
    frame_of(X.round(5), y).to_csv(path, index=False)
    return path


def cost_in_a_fresh_process(preparation, work):
    script = MEASURED.format(preparation=preparation, work=work)
    printed = subprocess.check_output([sys.executable, "-c", script])
    return Cost._make(map(float, printed.split()))


def reading():
    path = str(csv_of(MILLION))
    readers = {
        "pandas": ("import pandas", f"pandas.read_csv({path!r}).memory_usage().sum()"),
        "Ours": (
            "from workbench.data.reading.tables import read_table",
            f"read_table({path!r}).rows",
        ),
    }
    costs = {name: [] for name in readers}
    for _ in range(READING_REPEATS):  # in turn, so that a busy spell slows both
        for name, (preparation, work) in readers.items():
            costs[name].append(cost_in_a_fresh_process(preparation, work))
    medians = {name: Cost._make(np.median(costs[name], axis=0)) for name in readers}
    peer = medians["pandas"]
    rows = []
    for name, cost in medians.items():
        of_time = f"{cost.seconds / peer.seconds:.2f}×"
        of_size = f"{cost.added_mb / peer.result_mb:.2f}×"
        rows.append([name, cost.seconds, of_time, cost.added_mb, of_size])
    titles = ["1M × 30 CSV", "Seconds", "Of pandas' time", "Peak MB added", "Of the frame's size"]
    print_table(titles, rows)


def scale():
    design = block("voting", LINEAR, ADABOOST, block("random_forest", n_estimators=20), BOOSTER)
    rows = []
    for count in (MILLION // 10, MILLION):
        path = str(csv_of(count))
        cost = cost_in_a_fresh_process(TRAINING, f"model_bytes({path!r}, {design!r})")
        rows.append([f"{count:,}", cost.seconds, cost.peak_mb, cost.result_mb])
    titles = ["Rows × 30: read, 5 folds and the final fit", "Seconds", "Peak MB", "Of which models"]
    print_table(titles, rows)


def _problem_around(X, y):
    """Only the first rows go through a table, to spare writing and reading a million."""
    small = problem_of(frame_of(X[:50], y[:50]))
    data = replace(small.data, X=X, y=y, fold=np.zeros_like(y))
    return replace(small, data=data, rows=np.arange(len(y)))


def _weight_history(X, y, algorithm):
    events = []
    with scoped(listener=lambda _, event: events.append(event), watched=True, keeps_history=True):
        engine.AdaBoostClassifier(n_estimators=500, algorithm=algorithm).fit(X, y)
    return next(event for event in events if isinstance(event, History))


def history():
    X, y = made_data(MILLION)
    problem = _problem_around(X, y)
    rows = []
    for algorithm in ("discrete", "real"):
        kept = _weight_history(X, y, algorithm)
        slowest = 0
        for rounds in SHOWN_ROUNDS:
            seconds, _ = timed(partial(frame_at, problem, kept, rounds))
            slowest = max(slowest, seconds)
        megabytes = (bytes_in(kept) - X.nbytes) / 1e6
        rows.append([algorithm, str(len(kept)), megabytes, 1000 * slowest])
    print_table(["Weight history of 1M rows", "Rounds", "MB", "Slowest round, ms"], rows)
