"""Gradient boosting's trees against naive ones."""

import threading

import numpy as np
import pytest

from tests.engine.trees.awkward import as_classes, awkward_rows, every_split
from tests.engine.trees.plain_grower import DEPTH, L2, MIN_LEAF, plain_grower
from workbench import engine
from workbench.engine.core import pool
from workbench.engine.core.scope import scoped
from workbench.engine.trees import newton_grower
from workbench.engine.trees.walk import leaves


def naive_steps(X, gradients, hessians, depth):
    """Each row's Newton step, in a tree that tries every split."""

    def score(rows):
        return gradients[rows].sum() ** 2 / (hessians[rows].sum() + L2)

    def score_after(left):
        return score(left) + score(~left)

    steps = np.full(len(X), -gradients.sum() / (hessians.sum() + L2))
    allowed = [left for left in every_split(X) if MIN_LEAF <= left.sum() <= len(X) - MIN_LEAF]
    if not depth or not allowed:
        return steps
    best = max(allowed, key=score_after)
    if score_after(best) > score(slice(None)):
        for side in (best, ~best):
            steps[side] = naive_steps(X[side], gradients[side], hessians[side], depth - 1)
    return steps


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_the_naive_one(seed):
    X, gradients, hessians = awkward_rows(seed)
    grower = plain_grower(X)
    tree = grower.grow(gradients, hessians, seed=0)
    assert np.array_equal(grower.leaves(), leaves(tree, X))
    expected = naive_steps(X, gradients, hessians, DEPTH)
    assert tree.values[grower.leaves(), 0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "params",
    [{}, {"max_leaf_nodes": 9, "subsample": 0.6, "max_features": 0.5}, {"splitter": "random"}],
)
@pytest.mark.parametrize("sure_cells", [0, newton_grower.SURE_CELLS], ids=["one lineup", "a trial"])
def test_a_team_grows_the_same_trees_as_one_thread(params, sure_cells, monkeypatch):
    monkeypatch.setattr(newton_grower, "SURE_CELLS", sure_cells)
    X, y, _ = awkward_rows(2, rows=25_000)
    X = np.hstack([X, X])  # equal columns tie across threads

    def fitted(n_jobs):
        model = engine.GradientBoostingRegressor(
            n_estimators=10, categorical_features=[2, 5], random_state=0, n_jobs=n_jobs, **params
        )
        return model.fit(X, y)

    alone = fitted(n_jobs=1)
    team = fitted(n_jobs=None)
    assert np.array_equal(alone.predict(X), team.predict(X))
    assert np.array_equal(alone._to_node().column, team._to_node().column)


def test_a_fit_that_fails_between_trees_gives_its_cores_back(monkeypatch):
    monkeypatch.setattr(newton_grower, "CELLS_PER_THREAD", 1)
    monkeypatch.setattr(newton_grower, "TEAM_SECONDS", 100)
    monkeypatch.setattr(newton_grower, "SURE_CELLS", 0)
    X, y, _ = awkward_rows(0)

    def fail(_path, _event):
        raise RuntimeError("between trees")

    with pytest.raises(RuntimeError, match="between"), scoped(listener=fail, watched=True):
        engine.GradientBoostingRegressor().fit(X, y)
    with pool.borrowed_cores() as cores:
        assert cores == pool.CORES


def test_classes_grown_side_by_side_get_the_trees_of_one_thread(monkeypatch):
    monkeypatch.setattr(newton_grower, "CELLS_PER_THREAD", 1)
    X, signal, _ = awkward_rows(0)
    y = as_classes(signal, 7)

    def probabilities(n_jobs):
        model = engine.GradientBoostingClassifier(
            n_estimators=5, subsample=0.7, random_state=0, n_jobs=n_jobs
        )
        return model.fit(X, y).predict_proba(X)

    assert np.array_equal(probabilities(n_jobs=1), probabilities(n_jobs=2))


def test_a_thread_that_cannot_start_leaves_no_other_waiting(monkeypatch):
    monkeypatch.setattr(newton_grower, "CELLS_PER_THREAD", 1)
    monkeypatch.setattr(pool, "CORES", 3)
    monkeypatch.setattr(pool, "_pool", pool._Pool())
    starts = [threading.Thread.start]

    def start_only_one(thread):
        if not starts:
            raise RuntimeError("can't start new thread")
        starts.pop()(thread)

    monkeypatch.setattr(threading.Thread, "start", start_only_one)
    X, y, _ = awkward_rows(0)
    model = engine.GradientBoostingRegressor(n_estimators=3, random_state=0)
    found = model.fit(X, y).predict(X)
    assert np.array_equal(found, model.set_params(n_jobs=1).fit(X, y).predict(X))
    with pool.borrowed_cores() as cores:
        assert cores == 3
