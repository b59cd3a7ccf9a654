"""Small tables, designs and runs for tests."""

import numpy as np
import pandas as pd
import pytest

from tests.benchmarks.shared_data import path_of
from workbench.data.reading.tables import read_text
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.problem.problem import Setup, build_problem
from workbench.model.training.training import Training

LABELS = {2: ["no", "yes"], 3: ["низкий", "mid <b>", "高"], 4: list("abcd")}


def mixed_frame(rows=200, classes=2, seed=0):
    """Numbers, gaps, a category and a date. `classes` of 0 gives a number to predict."""
    draws = np.random.default_rng(seed)
    a, b, colour = (
        draws.normal(size=rows),
        draws.normal(size=rows),
        draws.choice(["red", "green", "blue", "None"], rows),
    )
    signal = a + b * (a > 0) + 1.5 * (colour == "red") + draws.normal(0, 0.4, rows)
    edges = np.quantile(signal, np.arange(1, classes) / classes) if classes else []
    return pd.DataFrame(
        {
            "a": a.round(3),
            "b": np.where(draws.random(rows) < 0.1, np.nan, b.round(2)),
            "colour": colour,
            "day": (
                pd.Timestamp("2021-01-01") + pd.to_timedelta(draws.integers(0, 900, rows), "D")
            ).strftime("%Y-%m-%d"),
            "y": np.array(LABELS[classes])[np.searchsorted(edges, signal)]
            if classes
            else (100 + 10 * signal).round(2),
        }
    )


def coin_flips(rows=200, seed=0):
    draws = np.random.default_rng(seed)
    return (
        pd.DataFrame(draws.normal(size=(rows, 8)).round(3))
        .add_prefix("x")
        .assign(y=draws.permutation(rows) % 2)
    )


def table_of(frame):
    return read_text("made.csv", frame.to_csv(index=False))


def problem_of(frame, **setup):
    return build_problem(table_of(frame), Setup("y", **setup))


def block(kind, *members, final=None, **params):
    return (
        {"block": kind, "params": params}
        | ({"members": list(members)} if members else {})
        | ({"final": final} if final else {})
    )


def train(frame, record, cache=None, **setup):
    return Training(problem_of(frame, **setup), design_from_record(record), cache or Cache()).run()


def public_file(name):
    if not path_of(name).exists():
        pytest.skip(f"the public file {name}.csv is not here; WORKBENCH_DATA names its folder")
    return path_of(name)


TREE, LINEAR = block("tree", max_depth=3), block("linear")
FOREST, ADABOOST = block("random_forest", n_estimators=15), block("adaboost", n_estimators=12)
VOTE = block("voting", LINEAR, ADABOOST, FOREST)
