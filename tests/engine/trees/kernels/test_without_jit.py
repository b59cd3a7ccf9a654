"""The kernels as plain Python, which checks every index, give what the compiled ones do."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

from tests.engine.trees.awkward import CATEGORY_COLUMN, as_classes, awkward_rows
from workbench import engine
from workbench.engine.trees import lineups, newton_grower
from workbench.engine.trees.kernels.tree import Tree

ROOT = Path(__file__).parents[4]
CATEGORIES = {"categorical_features": [CATEGORY_COLUMN]}
IN_ORDER = {**CATEGORIES, "monotonic_cst": [1, -1, 0, 0, 1]}
# name: (model, classes). Between them, they take every branch of the kernels.
CASES = {
    "gini": (engine.DecisionTreeClassifier(**CATEGORIES), 2),
    "entropy": (engine.DecisionTreeClassifier(criterion="entropy", max_depth=4, **CATEGORIES), 3),
    "no split": (engine.DecisionTreeRegressor(min_samples_split=1000), 0),
    "forest": (engine.RandomForestRegressor(2, min_samples_leaf=4, **CATEGORIES), 0),
    "extra trees": (engine.ExtraTreesClassifier(2, min_samples_leaf=4, **CATEGORIES), 4),
    "stumps": (engine.AdaBoostClassifier(n_estimators=4, **CATEGORIES), 2),
    "deeper AdaBoost": (engine.AdaBoostClassifier(n_estimators=2), 3),
    "boosting": (engine.GradientBoostingClassifier(n_estimators=3, max_depth=3, **CATEGORIES), 2),
    "best first": (
        engine.GradientBoostingRegressor(
            n_estimators=2,
            max_leaf_nodes=5,
            subsample=0.7,
            max_features=0.6,
            splitter="random",
            early_stopping=True,
        ),
        0,
    ),
    "symmetric": (
        engine.GradientBoostingRegressor(n_estimators=3, max_depth=4, symmetric=True, **CATEGORIES),
        0,
    ),
    "symmetric at random": (
        engine.GradientBoostingClassifier(
            n_estimators=3, max_depth=3, symmetric=True, splitter="random", max_features=0.6
        ),
        2,
    ),
    "boosting in order": (engine.GradientBoostingRegressor(n_estimators=2, **IN_ORDER), 0),
    "numbers in order": (engine.DecisionTreeRegressor(max_depth=5, **IN_ORDER), 0),
    "gini in order": (engine.ExtraTreesClassifier(1, max_depth=5, **IN_ORDER), 2),
    "entropy in order": (engine.DecisionTreeClassifier(criterion="entropy", **IN_ORDER), 2),
}


def fit_case(name):
    """The arrays of the case's trees, and its answers."""
    model, n_classes = CASES[name]
    X, signal, weights = awkward_rows(2, rows=200)
    X = np.hstack([X, X[::-1, :2]])  # five columns, since some loops take four at a time
    model.set_params(random_state=0).fit(X, as_classes(signal, n_classes), weights)
    node = model._to_node()
    arrays = {field: getattr(node, field) for field in Tree._fields if field != "gains"}
    arrays["answers"] = model.predict_proba(X) if n_classes else model.predict(X)
    return arrays


@pytest.fixture(scope="module")
def interpreted():
    finished = subprocess.run(
        [sys.executable, __file__],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(ROOT)},
        capture_output=True,
        timeout=120,
    )
    assert finished.returncode == 0, finished.stderr.decode()
    return pickle.loads(finished.stdout)


def test_python_grows_and_walks_the_same_trees(interpreted):
    np.testing.assert_equal(interpreted, {name: fit_case(name) for name in CASES})


if __name__ == "__main__":
    assert numba.config.DISABLE_JIT
    newton_grower.CELLS_PER_THREAD = 1  # so that even these few rows are shared among a team
    lineups.TREES_PER_TRY = 1  # and in each way, within three rounds
    np.seterr(all="ignore")  # as in numba, hashes wrap around and 0 / 0 is NaN
    sys.stdout.buffer.write(pickle.dumps({name: fit_case(name) for name in CASES}))
