import gc
import weakref

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.datasets import load_iris, make_classification, make_friedman1
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from tests.benchmarks.published import BREIMAN, errors_on
from tests.making import public_file
from workbench import engine
from workbench.engine.core.pool import map_parallel

X, Y = make_classification(600, n_informative=6, n_classes=3, random_state=0)
MEMBERS = [
    ("linear", LogisticRegression()),
    ("bayes", GaussianNB()),
    ("near", KNeighborsClassifier(1)),
]


def test_the_out_of_bag_share():
    x = np.arange(20_000.0)[:, None]
    one = engine.BaggingRegressor(
        engine.DecisionTreeRegressor(max_depth=1), 1, oob_score=True, random_state=0
    ).fit(x, x[:, 0])
    assert one.oob_coverage_ == pytest.approx(0.368, abs=0.01)


def test_three_bagged_trees_give_a_sane_out_of_bag_score():
    x = np.linspace(0, 1, 40)[:, None]
    model = engine.BaggingRegressor(n_estimators=3, oob_score=True, random_state=0).fit(
        x, 100 + x[:, 0]
    )
    assert model.oob_score_ > 0.9 and 0.5 < model.oob_coverage_ < 0.95


def test_small_bags_of_svms_that_miss_a_class_stay_aligned():
    y = np.array(["rare"] * 2 + ["usual"] * 38)
    x = np.random.default_rng(0).normal(size=(40, 2)) + 6 * (y == "rare")[:, None]
    chances = (
        engine.BaggingClassifier(SVC(), 20, max_samples=0.25, random_state=0)
        .fit(x, y)
        .predict_proba(x)
    )
    assert chances.sum(axis=1) == pytest.approx(np.ones(40))
    assert chances[2:, 1].min() > 0.8 and chances[:2, 0].min() > chances[2:, 0].max()


@pytest.mark.parametrize("labels", [[1, 5, 7], [True, False, False], ["да", "नहीं", "🙂"]])
@pytest.mark.parametrize(
    "name", ["Voting", "Stacking", "MixtureOfExperts", "Bagging", "AdaBoost", "GradientBoosting"]
)
def test_the_same_labels_come_back(name, labels):
    x, y = load_iris(return_X_y=True)
    y = np.array(labels)[y]
    kind = getattr(engine, f"{name}Classifier")
    if name in ("Voting", "Stacking", "MixtureOfExperts"):
        model = kind(MEMBERS[1:])
    else:
        model = kind(n_estimators=10)
    predicted = model.fit(x, y).predict(x)
    assert predicted.dtype == y.dtype
    assert (predicted == y).mean() > 0.9


def test_random_subspaces_keep_track_of_category_columns():
    draws = np.random.default_rng(0)
    x = np.column_stack([draws.normal(size=(400, 2)), draws.integers(0, 30, 400)])
    member = engine.DecisionTreeClassifier(max_depth=1, categorical_features=[2])
    is_odd = x[:, 2] % 2
    model = engine.BaggingClassifier(member, 30, max_features=2, random_state=0)
    assert model.fit(x, is_odd).score(x, is_odd) == 1


def test_gradient_boosting_starts_at_the_best_constant_and_follows_the_residual():
    x = np.array([[0.0], [0], [1], [1]])
    y = np.array([1.0, 3, 9, 11])
    model = engine.GradientBoostingRegressor(
        n_estimators=1, learning_rate=0.5, l2_regularization=0
    ).fit(x, y)
    assert model.predict([[0], [1]]) == pytest.approx([4, 8])


def test_gradient_boosting_is_level_with_scikit_learns():
    ours = engine.GradientBoostingClassifier().fit(X[:400], Y[:400])
    theirs = ensemble.HistGradientBoostingClassifier(max_depth=6).fit(X[:400], Y[:400])
    assert ours.score(X[400:], Y[400:]) > theirs.score(X[400:], Y[400:]) - 0.03


@pytest.mark.parametrize("loss", ["absolute_error", "huber"])
def test_robust_losses_resist_outliers(loss):
    x, y = make_friedman1(1500, random_state=0)
    wild = y[:1000].copy()
    wild[::30] += 500
    scores = [
        engine.GradientBoostingRegressor(loss=name, max_depth=3)
        .fit(x[:1000], wild)
        .score(x[1000:], y[1000:])
        for name in (loss, "squared_error")
    ]
    assert scores[0] > 0.8 > 0 > scores[1]


def test_early_stopping_and_the_leaf_limit():
    model = engine.GradientBoostingClassifier(
        n_estimators=2000, early_stopping=True, max_leaf_nodes=5, random_state=0
    ).fit(X, Y == 0)
    assert 5 < model.n_estimators_ < 500
    assert len(model._to_node().values) == 5 * model.n_estimators_


def test_nested_work_cannot_deadlock_and_failures_surface():
    def inner_sum(factor):
        return sum(map_parallel(lambda c: factor * c, range(6)))

    def outer_sum(a):
        return sum(map_parallel(lambda b: inner_sum(a * b), range(6)))

    assert map_parallel(outer_sum, range(6))[5] == 5 * 225
    with pytest.raises(ZeroDivisionError):
        map_parallel(lambda a: map_parallel(lambda b: 1 / (a * b - 6), range(4)), range(4))


@pytest.mark.parametrize("name", BREIMAN)
def test_breimans_published_errors(name):
    for ours, published in zip(errors_on(public_file(name)), BREIMAN[name], strict=True):
        assert published is None or abs(ours - published) <= 3


def test_finished_work_lets_go_of_its_rows_without_a_garbage_collection():
    rows = np.zeros(3)
    watcher = weakref.ref(rows)
    gc.disable()
    try:
        assert map_parallel(rows.item, range(3)) == [0, 0, 0]
        del rows
        assert watcher() is None
    finally:
        gc.enable()
