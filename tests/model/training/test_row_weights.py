"""Row weights reach every fit."""

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.curves import CurveColumn
from workbench.model.design.blocks import CATALOGUE

FEW = {"n_estimators": 20}
BOOSTED = {"n_estimators": 20, "learning_rate": 0.3}
DESIGNS = {
    "tree": TREE,
    "linear": LINEAR,
    "knn": block("knn"),
    "svm": block("svm"),
    "neural_net": block("neural_net", max_iter=40, learning_rate_init=0.03),
    "random_forest": block("random_forest", min_samples_leaf=10, **FEW),
    "extra_trees": block("extra_trees", min_samples_leaf=10, **FEW),
    "bagging": block("bagging", LINEAR, n_estimators=3),
    "adaboost": block("adaboost", TREE, n_estimators=1),
    "gradient_boosting": block("gradient_boosting", **BOOSTED),
    "xgboost": block("xgboost", **BOOSTED),
    "lightgbm": block("lightgbm", **BOOSTED),
    "catboost": block("catboost", **BOOSTED),
    "voting": block("voting", LINEAR, TREE, weights="greedy"),
    "stacking": block("stacking", LINEAR, TREE),
    "experts": block("experts", LINEAR, TREE),
}


def two_camps():
    """Half of the rows say 0 and half say 10, but the second half weighs 19 times as much."""
    draws = np.random.default_rng(0)
    is_heavy = np.arange(200) % 2 == 1
    x = draws.integers(0, 3, 200)
    y = np.where(is_heavy, 10, 0) + draws.normal(0, 0.1, 200)
    return pd.DataFrame({"x": x, "w": np.where(is_heavy, 19, 1), "y": y})


def trained(frame, kind, design=None, **setup):
    if not CATALOGUE[kind].available:
        pytest.skip(f"{kind} is not installed")
    return train(frame, design or DESIGNS[kind], weight="w", folds=1, **setup)


@pytest.mark.parametrize("kind", DESIGNS)
def test_every_block_follows_the_heavy_rows(kind):
    run = trained(two_camps(), kind)
    predictions = answer_compiled(run.model, run.problem.data.X).predictions
    assert predictions.mean() == pytest.approx(9.5, abs=0.7)


@pytest.mark.parametrize("classes", [0, 2])
def test_the_unit_of_the_weights_changes_nothing(classes):
    weights = np.random.default_rng(0).lognormal(size=200)
    design = block("voting", LINEAR, DESIGNS["gradient_boosting"], DESIGNS["random_forest"])
    answers = [
        train(mixed_frame(classes=classes).assign(w=weights * unit), design, weight="w", folds=1)
        for unit in (1, 1000, 0.001)
    ]
    for other in answers[1:]:
        assert np.array_equal(other.result.answer.values, answers[0].result.answer.values)


@pytest.mark.parametrize(
    "kind", ["random_forest", "gradient_boosting", "xgboost", "lightgbm", "catboost"]
)
def test_the_held_out_curve_ends_at_the_weighted_score(kind):
    settings = {"early_stopping": False} if kind == "gradient_boosting" else {}
    run = trained(two_camps(), kind, block(kind, **DESIGNS[kind]["params"], **settings))
    curve = run.curves[run.root.uid][str(run.folds[0])]
    assert curve[-1, CurveColumn.HELD_OUT] == pytest.approx(run.result.scores["rmse"], rel=1e-4)
