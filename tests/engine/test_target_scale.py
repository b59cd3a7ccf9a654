"""The units of a number target must not matter to any block."""

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, TREE, block, train
from workbench.evaluation.curves import CurveColumn
from workbench.model.design.blocks import CATALOGUE

SMALL = {"n_estimators": 10, "max_iter": 5}


def small_block(spec):
    params = {param.name: SMALL[param.name] for param in spec.params if param.name in SMALL}
    members = [LINEAR, TREE] if spec.members and spec.members.many else []
    return block(spec.id, *members, **params)


DESIGNS = {spec.id: small_block(spec) for spec in CATALOGUE.values() if "regression" in spec.tasks}
DESIGNS["specialised experts"] = block("experts", LINEAR, LINEAR, specialise=True, max_iter=3)
DESIGNS["greedy vote"] = block("voting", LINEAR, TREE, weights="greedy")


def valley(scale=1.0, offset=0.0):
    draws = np.random.default_rng(0)
    a, b, noise = draws.normal(size=(3, 200))
    return pd.DataFrame({"a": a, "b": b, "y": (2 * np.abs(a) + b + 0.3 * noise) * scale + offset})


@pytest.mark.parametrize("name", DESIGNS)
def test_scale_and_offset_change_no_score(name):
    plain = train(valley(), DESIGNS[name], folds=1).result.scores["r2"]
    for scale, offset in ((1e-14, 0), (1e40, 0), (1, 1e9)):
        moved = train(valley(scale, offset), DESIGNS[name], folds=1).result.scores["r2"]
        assert moved == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize("name", ["xgboost", "lightgbm", "catboost"])
def test_a_librarys_curve_is_in_the_targets_units(name):
    run = train(valley(1e-6, 3), DESIGNS[name], folds=1)
    curve = run.curves[run.root.uid][str(run.folds[0])]
    assert curve[-1, CurveColumn.HELD_OUT] == pytest.approx(run.result.scores["rmse"], rel=1e-4)
