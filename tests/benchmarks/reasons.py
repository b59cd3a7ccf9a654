"""Shapley values: the very same LightGBM trees beside shap, and whole designs on real tables."""

import time
from functools import partial
from importlib.util import find_spec

import numpy as np

from tests.benchmarks.shared_data import path_of
from tests.benchmarks.tables import print_table, timed
from workbench.data.reading.tables import read_table
from workbench.engine.core.members import to_node
from workbench.engine.trees.shapley.values import TreeShapley
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import named_design
from workbench.model.export.export import model_state
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.reasons.explaining import contributions_of, held_out_contributions
from workbench.model.search.auto_build import auto_build
from workbench.model.training.training import Training

# Rows explained, columns, rounds and leaves.
SHAPES = ((200, 20, 300, 31), (3_000, 20, 100, 31), (1_000, 300, 100, 31), (300, 10, 50, 255))
TRAINING_ROWS = 10_000
LISTED_ROWS = 200


def _our_values(trees, X):
    n_columns = X.shape[1]
    return TreeShapley(trees, np.arange(n_columns), n_columns).values(X)[:, 0]


def _their_values(booster, X):
    import shap

    return shap.TreeExplainer(booster).shap_values(X, check_additivity=False)


def _beside_shap(n_rows, n_columns, rounds, leaves):
    from workbench.engine.boosters.lightgbm import LightGBMRegressor

    draws = np.random.default_rng(0)
    X = draws.normal(size=(TRAINING_ROWS, n_columns))
    y = np.sin(X[:, :10]).sum(axis=1) + X[:, 0] * X[:, 1] + draws.normal(size=len(X))
    y = (y - y.mean()) / y.std()  # as the booster inside the block learns it
    model = LightGBMRegressor(n_estimators=rounds, max_leaf_nodes=leaves, random_state=0).fit(X, y)
    trees = to_node(model, classes=None)
    our_seconds, ours = timed(partial(_our_values, trees, X[:n_rows]), repeats=2)
    their_seconds, theirs = timed(partial(_their_values, model.booster_, X[:n_rows]), repeats=2)
    title = f"{n_rows:,} × {n_columns}, {rounds} trees of {leaves} leaves"
    gap = f"{np.abs(ours - theirs).max():.0e}"
    return [title, our_seconds, their_seconds, their_seconds / our_seconds, gap]


def _whole_design(title, run):
    state = model_state(run)
    X = run.problem.as_new_rows(np.arange(len(run.problem.rows)))
    likeliest = np.argsort(-run.result.answer.values[:, run.problem.positive])[:LISTED_ROWS]
    of_list, _ = timed(partial(held_out_contributions, run, likeliest))
    of_file, _ = timed(partial(contributions_of, state, X))
    return [title, len(X), of_file, of_list]


def reasons():
    if find_spec("shap") and find_spec("lightgbm"):
        rows = [_beside_shap(*shape) for shape in SHAPES]
        print_table(["Rows × columns", "Ours, s", "shap, s", "Times as fast", "Largest gap"], rows)
    else:
        print("To compare with shap, run: uv pip install shap lightgbm\n")
    if not path_of("telco_churn").exists():
        print("telco_churn.csv is not here; WORKBENCH_DATA names its folder.\n")
        return
    problem = build_problem(read_table(path_of("telco_churn")), Setup(target="Churn"))
    starter = Training(problem, named_design("starter"), Cache()).run()
    built = auto_build(problem, 30, Cache(), started=time.monotonic())
    print_table(
        ["telco_churn", "Rows", "All, s", f"{LISTED_ROWS} held-out rows, s"],
        [_whole_design("The starter vote", starter), _whole_design("Built in 30 s", built)],
    )
