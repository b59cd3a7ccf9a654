"""Under `monotonic_cst`, an answer never moves against a column's direction."""

import importlib

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor

from workbench import engine
from workbench.engine.learners import linear
from workbench.engine.trees import newton_grower

DIRECTIONS = [1, -1, 0, 0]
IN_ORDER = {"monotonic_cst": DIRECTIONS, "categorical_features": [3], "random_state": 0}
LOSSES = ("squared_error", "absolute_error", "huber", "poisson", "gamma", "tweedie", "quantile")
SWEEP = np.linspace(-3, 3, 61)


def wavy_rows(rows=500, seed=0):
    """The target mostly follows DIRECTIONS, but in waves. There are gaps, and a category."""
    draws = np.random.default_rng(seed)
    X = draws.normal(size=(rows, 4)).round(2)
    X[:, 3] = draws.integers(0, 5, rows)
    signal = X[:, 0] + np.sin(4 * X[:, 0]) - X[:, 1] + X[:, 1] * X[:, 2] + X[:, 3] % 2
    X[draws.random(X.shape) < 0.1] = np.nan
    y = np.exp((signal + draws.normal(size=rows)) / 3)
    return X, y, draws.uniform(0.1, 3, rows)


def fitted(model):
    X, y, weights = wavy_rows()
    return model.fit(X, y > np.median(y) if is_classifier(model) else y, weights)


def moves(model, column):
    """Rows × steps: how the answer changes along a sweep of the column."""
    X = np.repeat(wavy_rows(60, seed=1)[0], len(SWEEP), axis=0)
    X[:, column] = np.resize(SWEEP, len(X))
    answers = model.predict_proba(X)[:, 1] if is_classifier(model) else model.predict(X)
    return np.diff(answers.reshape(-1, len(SWEEP)))


def assert_in_order(model):
    for column in (0, 1):
        along = DIRECTIONS[column] * moves(model, column)
        assert along.min() >= 0
        assert along.max() > 0


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    "params",
    [
        {"min_samples_leaf": 2, "l2_regularization": 0, "learning_rate": 0.5},
        {"subsample": 0.6, "early_stopping": True, "max_leaf_nodes": 12, "splitter": "random"},
    ],
)
def test_boosting_keeps_the_order_under_every_loss(loss, params):
    model = engine.GradientBoostingRegressor(loss=loss, n_estimators=12, **params, **IN_ORDER)
    assert_in_order(fitted(model))


@pytest.mark.parametrize(
    "model",
    [
        engine.GradientBoostingClassifier(n_estimators=12, class_weight={True: 3}, **IN_ORDER),
        engine.DecisionTreeRegressor(**IN_ORDER),
        engine.DecisionTreeClassifier(**IN_ORDER),
        engine.DecisionTreeClassifier(criterion="entropy", **IN_ORDER),
        engine.RandomForestRegressor(8, **IN_ORDER),
        engine.RandomForestClassifier(8, **IN_ORDER),
        engine.ExtraTreesRegressor(8, **IN_ORDER),
        engine.ExtraTreesClassifier(8, **IN_ORDER),
        engine.BaggingRegressor(
            engine.GradientBoostingRegressor(n_estimators=3, **IN_ORDER),
            max_features=0.75,
            bootstrap_features=True,
            random_state=0,
        ),
        engine.BaggingRegressor(
            engine.DecisionTreeRegressor(**IN_ORDER), max_features=2, random_state=0
        ),
    ],
    ids=lambda model: type(model).__name__,
)
def test_other_models_keep_the_order(model):
    assert_in_order(fitted(clone(model)))


@pytest.mark.parametrize("library", ["LightGBM", "XGBoost", "CatBoost"])
@pytest.mark.parametrize("ending", ["Regressor", "Classifier"])
def test_the_libraries_keep_the_order(library, ending):
    pytest.importorskip(library.lower())
    module = importlib.import_module(f"workbench.engine.boosters.{library.lower()}")
    model = getattr(module, library + ending)(n_estimators=12, learning_rate=0.5, **IN_ORDER)
    assert_in_order(fitted(model))


def test_without_constraints_these_rows_do_break_the_order():
    assert moves(fitted(engine.GradientBoostingRegressor(n_estimators=12)), 0).min() < 0


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (
            engine.GradientBoostingRegressor(n_estimators=40, min_samples_leaf=20),
            HistGradientBoostingRegressor(max_iter=40, max_depth=6),
        ),
        (
            engine.RandomForestRegressor(10, max_features=None, min_samples_leaf=5),
            RandomForestRegressor(10, min_samples_leaf=5),
        ),
    ],
)
def test_it_is_as_accurate_as_scikit_learn(ours, theirs):
    X, y, _ = wavy_rows(3000)
    X = np.nan_to_num(X)
    for model in (ours, theirs):
        model.set_params(monotonic_cst=DIRECTIONS, random_state=0).fit(X[:2000], np.log(y[:2000]))
    scores = [model.score(X[2000:], np.log(y[2000:])) for model in (ours, theirs)]
    assert scores[0] > scores[1] - 0.01


@pytest.mark.parametrize("family", [engine.GradientBoostingRegressor, engine.DecisionTreeRegressor])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_gap_may_answer_out_of_order(family, direction):
    x = np.resize([1, 2, np.nan], 300)[:, None]
    y = direction * np.resize([0.0, 10.0, 5.0], 300)
    for of_gaps in (-20, 5, 20):
        y[2::3] = of_gaps
        model = family(monotonic_cst=[direction]).fit(x, y)
        assert model.predict(x[:3]) == pytest.approx(y[:3], abs=0.01)


def test_the_trees_are_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(newton_grower, "CELLS_PER_THREAD", 1)
    model = engine.GradientBoostingRegressor(n_estimators=10, subsample=0.7, **IN_ORDER)
    alone, together = (fitted(clone(model).set_params(n_jobs=n))._to_node() for n in (1, -1))
    np.testing.assert_array_equal(alone.threshold, together.threshold)
    np.testing.assert_array_equal(alone.values, together.values)


@pytest.mark.parametrize(
    "make",
    [
        lambda **params: engine.GradientBoostingRegressor(n_estimators=3, **params),
        lambda **params: engine.RandomForestRegressor(3, random_state=0, **params),
        lambda **params: engine.BaggingRegressor(
            engine.GradientBoostingRegressor(n_estimators=3, **params),
            max_features=2,
            random_state=0,
        ),
    ],
)
def test_a_frames_columns_may_be_named(make):
    X, y, _ = wavy_rows(100)
    frame = pd.DataFrame(X, columns=list("abcd"))
    by_name = make(monotonic_cst={"b": -1, "a": 1}).fit(frame, y).predict(frame)
    np.testing.assert_array_equal(by_name, make(monotonic_cst=DIRECTIONS).fit(X, y).predict(X))


@pytest.mark.parametrize(
    ("constraints", "n_classes", "message"),
    [
        ([1], 2, r"shape \(1,\), but X has 2 columns"),
        ([2, 0], 2, "only -1, 0 and 1"),
        ({"size": "up"}, 2, "only -1, 0 and 1"),
        ({"sise": 1}, 2, "'sise', which is not a column"),
        ({"colour": 1}, 2, "column 'colour': it holds categories"),
        ({"size": 1}, 3, "two classes, but y has 3"),
    ],
)
def test_constraints_that_cannot_hold_are_refused(constraints, n_classes, message):
    frame = pd.DataFrame({"size": range(6), "colour": ["red", "blue"] * 3})
    with pytest.raises(ValueError, match=message):
        engine.GradientBoostingClassifier(monotonic_cst=constraints).fit(
            frame, np.arange(6) % n_classes
        )


@pytest.mark.parametrize("ending", ["Regressor", "Classifier"])
def test_a_linear_model_gives_up_only_the_column_that_points_the_wrong_way(ending):
    X, y, weights = wavy_rows()
    X = np.nan_to_num(X)
    X[:, 2] += X[:, 1]
    y = y > np.median(y) if ending == "Classifier" else 1e6 * y
    family = getattr(linear, f"Linear{ending}")
    signed = family(monotonic_cst=[1, 1, 0, 0]).fit(X, y, weights)
    without = family().fit(X[:, [0, 2, 3]], y, weights)
    expected = without._checked_answer(X[:, [0, 2, 3]]).values
    np.testing.assert_allclose(signed._checked_answer(X).values, expected, rtol=1e-3, atol=1e-3)
