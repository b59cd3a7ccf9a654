"""Small tables, designs and runs for tests."""

import numpy as np
import pandas as pd
import pytest

from tests.benchmarks.shared_data import path_of
from workbench.data.reading.tables import read_text
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.training.training import Training

# Labels that are awkward to show and to store, by the number of classes.
LABELS = {2: ["no", "yes"], 3: ["низкий", "mid <b>", "高"], 4: list("abcd")}


def mixed_frame(rows=200, classes=2, seed=0):
    """Numbers, gaps, a category and a date. `classes` of 0 gives a number to predict."""
    draws = np.random.default_rng(seed)
    a = draws.normal(size=rows)
    b = draws.normal(size=rows)
    colour = draws.choice(["red", "green", "blue", "None"], rows)
    noise = draws.normal(0, 0.4, rows)
    is_gap = draws.random(rows) < 0.1
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(draws.integers(0, 900, rows), "D")
    signal = a + np.where(a > 0, b, 0) + np.where(colour == "red", 1.5, 0) + noise
    return pd.DataFrame(
        {
            "a": a.round(3),
            "b": np.where(is_gap, np.nan, b.round(2)),
            "colour": colour,
            "day": days.strftime("%Y-%m-%d"),
            "y": _target_from(signal, classes),
        }
    )


def _target_from(signal, classes):
    if classes == 0:
        return (100 + 10 * signal).round(2)
    edges = np.quantile(signal, np.arange(1, classes) / classes)
    return np.array(LABELS[classes])[np.searchsorted(edges, signal)]


def frame_of(X, y):
    """With the columns x0, x1 and so on, and the target y."""
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def coin_flips(rows=200, seed=0):
    """Two equally common classes, of which the inputs say nothing."""
    draws = np.random.default_rng(seed)
    X = draws.normal(size=(rows, 8)).round(3)
    return frame_of(X, draws.permutation(rows) % 2)


def coded_frame(rows=3000, n_codes=600, seed=0):
    """x0 looks like a number, but each of its values has an effect of its own."""
    draws = np.random.default_rng(seed)
    codes = draws.integers(n_codes, size=rows)
    signal = draws.normal(size=n_codes)[codes] + draws.normal(0, 0.5, rows)
    X = np.column_stack([codes, draws.normal(size=(rows, 2)).round(2)])
    return frame_of(X, (signal > 0).astype(int))


def ratio_frame(rows=1000, seed=0):
    """y follows debt ÷ income."""
    draws = np.random.default_rng(seed)
    income = draws.lognormal(8, 1, rows).round()
    ratio = draws.uniform(0.1, 0.9, rows)
    return pd.DataFrame(
        {
            "debt": (ratio * income).round(),
            "income": income,
            "age": draws.integers(18, 80, rows),
            "y": (10 * ratio + draws.normal(0, 0.3, rows)).round(2),
        }
    )


def planted_frame(rows=1500, classes=2, seed=0):
    """`a` decides y, but the other way round where plan is monthly and age is over 60."""
    draws = np.random.default_rng(seed)
    frame = frame_of(draws.normal(size=(rows, 6)).round(2), y=0)
    frame.insert(0, "a", draws.normal(size=rows).round(2))
    frame.insert(1, "plan", draws.choice(["monthly", "yearly", "<b>free</b>"], rows))
    frame.insert(2, "age", draws.choice([20, 30, 40, 50, 60, 70, 80], rows))
    is_hard = (frame.plan == "monthly") & (frame.age > 60)
    return frame.assign(y=_target_from(np.where(is_hard, -frame.a, frame.a), classes))


def table_of(frame):
    return read_text("made.csv", frame.to_csv(index=False))


def problem_of(frame, **setup):
    return build_problem(table_of(frame), Setup(target="y", **setup))


def block(kind, *members, final=None, **params):
    """A block as design JSON has it."""
    record = {"block": kind, "params": params}
    if members:
        record["members"] = list(members)
    if final:
        record["final"] = final
    return record


def train(frame, record, cache=None, **setup):
    problem = problem_of(frame, **setup)
    return Training(problem, design_from_record(record), cache or Cache()).run()


def public_file(name):
    if not path_of(name).exists():
        pytest.skip(f"the public file {name}.csv is not here; WORKBENCH_DATA names its folder")
    return path_of(name)


TREE = block("tree", max_depth=3)
LINEAR = block("linear")
FOREST = block("random_forest", n_estimators=15)
ADABOOST = block("adaboost", n_estimators=12)
VOTE = block("voting", LINEAR, ADABOOST, FOREST)
