"""Every stage is what the engine gives when it is asked for only that many steps."""

import numpy as np
import pytest
from sklearn.base import clone

from tests.engine.trees.awkward import CATEGORY_COLUMN, as_classes, awkward_rows
from workbench import engine
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.loading import estimator_class
from workbench.model.insight.inside.playing import stages
from workbench.model.insight.inside.playing.stages import RoundStages, bag_stages

X, SIGNAL, _ = awkward_rows(2, 200)
STEPS = 7


@pytest.fixture(autouse=True)
def sparse_checkpoints(monkeypatch):
    monkeypatch.setattr(stages, "CHECKPOINT_BYTES", 4_000)


def estimator(kind, n_classes, **settings):
    model = estimator_class(CATALOGUE[kind], classifies=bool(n_classes))(random_state=0, **settings)
    if "categorical_features" in model.get_params():
        model.set_params(categorical_features=[CATEGORY_COLUMN])
    return model


def fitted(model, n_classes, steps):
    return clone(model).set_params(n_estimators=steps).fit(X, as_classes(SIGNAL, n_classes))


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("kind", ["gradient_boosting", "xgboost", "lightgbm", "catboost"])
def test_rounds_so_far_are_a_shorter_fit(kind, n_classes):
    pytest.importorskip(CATALOGUE[kind].needs or "numpy")
    model = estimator(kind, n_classes)
    played = RoundStages(fitted(model, n_classes, STEPS)._to_node(), X)
    assert played.count == STEPS
    assert np.ptp(played.so_far(0).values, axis=0).max() == 0
    for number in (1, 4, STEPS):
        expected = fitted(model, n_classes, number)._answer(X)
        np.testing.assert_allclose(played.so_far(number).values, expected.values, atol=1e-5)


def test_a_round_adds_the_difference_between_two_stages():
    played = RoundStages(fitted(estimator("gradient_boosting", 0), 0, STEPS)._to_node(), X)
    difference = played.so_far(5).values - played.so_far(4).values
    np.testing.assert_allclose(played.added(5), difference, atol=1e-12)


@pytest.mark.parametrize(
    ("kind", "n_classes", "settings"),
    [
        ("random_forest", 2, {}),
        ("random_forest", 0, {}),
        ("random_forest", 3, {"min_samples_split": 127}),  # some of its trees are one leaf
        ("extra_trees", 3, {}),
        ("bagging", 3, {"max_features": 0.5}),
        ("bagging", 3, {"rule": "majority"}),
        ("bagging", 2, {"rule": "k_of_n"}),
        ("bagging", 0, {"rule": "median"}),
        ("bagging", 0, {"estimator": engine.DecisionTreeRegressor(), "max_features": 2}),
    ],
)
def test_bags_so_far_are_a_smaller_fit(kind, n_classes, settings):
    model = estimator(kind, n_classes, **settings)
    whole = fitted(model, n_classes, STEPS)
    played = bag_stages(whole._to_node(), X)
    for number in (1, 5, STEPS):
        expected = fitted(model, n_classes, number)._answer(X)
        np.testing.assert_allclose(played.so_far(number).values, expected.values, atol=1e-9)

        columns = whole._columns[number - 1]
        alone = whole.estimators_[number - 1]._answer(X if columns is None else X[:, columns])
        played.member(number).check()
        np.testing.assert_allclose(played.alone(number).values, alone.values, atol=1e-9)


def test_only_as_many_members_are_asked_as_memory_allows(monkeypatch):
    monkeypatch.setattr(stages, "ANSWER_BYTES", 3 * 8 * len(X))
    node = fitted(estimator("bagging", 0, rule="median"), 0, STEPS)._to_node()
    played = bag_stages(node, X)
    assert (played.count, played.total) == (3, STEPS)
