import numpy as np
import pytest
from sklearn import ensemble
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_classification, make_friedman1
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.benchmarks.published import nested_spheres
from tests.engine.trees.awkward import as_classes, awkward_rows
from workbench import engine
from workbench.engine.boosting import row_weights
from workbench.engine.boosting.history import History
from workbench.engine.core.scope import TrainingNotice, scoped
from workbench.engine.trees.cart_grower import CartGrower


def fit_with_history(model, X, y):
    heard = []
    with scoped(listener=lambda _, event: heard.append(event), watched=True, keeps_history=True):
        model.fit(X, y)
    history = next(event for event in heard if isinstance(event, History))
    notices = [event for event in heard if isinstance(event, str)]
    return history, notices


def test_the_worked_case():
    X = np.arange(10.0)[:, None]
    y = [1, 1, 1, 0, 0, 0, 0, 1, 1, 1]
    history, _ = fit_with_history(model := engine.AdaBoostClassifier(n_estimators=1), X, y)
    assert model.estimator_errors_[0] == pytest.approx(0.3)
    assert model.estimator_weights_[0] == pytest.approx(0.8473, abs=1e-4)
    missed = history.missed(0)
    assert 0.1 * np.exp(history.step(0)[missed]) == pytest.approx([0.2333] * 3, abs=1e-4)
    assert history.weights(1) == pytest.approx(np.where(missed, 1 / 6, 1 / 14))
    assert history.weights(1)[missed].sum() == pytest.approx(0.5)


@pytest.mark.parametrize(("classes", "rate"), [(2, 1.0), (4, 0.5)])
def test_the_same_alphas_as_scikit_learn_given_the_same_learners(classes, rate):
    X, y = make_classification(400, n_informative=6, n_classes=classes, random_state=0)
    settings = {
        "estimator": DecisionTreeClassifier(max_depth=1),
        "n_estimators": 30,
        "learning_rate": rate,
    }
    ours = engine.AdaBoostClassifier(**settings).fit(X, y)
    theirs = ensemble.AdaBoostClassifier(**settings).fit(X, y)
    assert ours.estimator_weights_ == pytest.approx(theirs.estimator_weights_)
    assert np.array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("variant", ["discrete", "real", "linear", "square", "exponential"])
def test_replayed_weights_are_those_that_the_learners_were_given(variant, monkeypatch):
    given = []
    grow = CartGrower.grow_and_place
    monkeypatch.setattr(
        CartGrower,
        "grow_and_place",
        lambda self, w, *rest, **named: given.append(w.copy()) or grow(self, w, *rest, **named),
    )
    X, y = make_friedman1(300, noise=1, random_state=0)
    if variant in ("discrete", "real"):
        model = engine.AdaBoostClassifier(n_estimators=130, algorithm=variant)
        y = y > np.median(y)
    else:
        model = engine.AdaBoostRegressor(
            n_estimators=130, loss=variant, learning_rate=0.1, random_state=0
        )
    history, _ = fit_with_history(model, X, y)
    assert (len(history), len(history.log_weights)) == (130, 3)
    for at, (weights, replayed) in enumerate(zip(given, history.replay(129), strict=True)):
        assert weights.sum() == pytest.approx(1)
        np.testing.assert_allclose([history.weights(at), replayed], [weights] * 2, rtol=1e-9)
        assert np.array_equal(
            history.times_missed(at),
            sum((history.missed(i).astype(int) for i in range(at)), np.zeros(300)),
        )
    np.testing.assert_allclose(history.mean_weights(), np.mean(given, axis=0))


@pytest.mark.parametrize(("n_classes", "rate"), [(2, 1.0), (2, 1.9), (12, 1.0)])
def test_stumps_from_updated_bins_are_those_from_weighing_every_row(n_classes, rate, monkeypatch):
    X, signal, weights = awkward_rows(0, rows=600)
    X = np.hstack([X, X[::-1]])
    y = as_classes(signal, n_classes)
    stump = engine.DecisionTreeClassifier(max_depth=1)
    model = engine.AdaBoostClassifier(stump, n_estimators=60, learning_rate=rate, random_state=0)
    updated = clone(model).fit(X, y, weights)
    monkeypatch.setattr(row_weights, "MOST_DRIFT", -1)
    afresh = model.fit(X, y, weights)
    assert len(afresh.estimators_) == 60
    assert updated.estimator_weights_ == pytest.approx(afresh.estimator_weights_, abs=1e-9)
    assert updated.predict_proba(X) == pytest.approx(afresh.predict_proba(X))


def test_nested_spheres():
    errors = nested_spheres()
    assert errors["real"][0] <= 7 and errors["discrete"][0] <= 13
    assert errors["discrete"][1] < 0.36  # the log loss; scikit-learn's flat probabilities give 0.66


def test_the_default_learner_boosts_with_26_classes():
    X, y = make_blobs(4000, 8, centers=26, cluster_std=3.5, random_state=0)
    one, many = (
        engine.AdaBoostClassifier(n_estimators=n, random_state=0).fit(X[:3000], y[:3000])
        for n in (1, 60)
    )
    assert many.score(X[3000:], y[3000:]) > one.score(X[3000:], y[3000:]) + 0.1


@pytest.mark.parametrize(
    ("learner", "resample"),
    [(KNeighborsClassifier(15), False), (None, True), (LogisticRegression(), True)],
)
def test_resampling(learner, resample):
    X, y = make_classification(500, random_state=0)
    model = engine.AdaBoostClassifier(
        learner, n_estimators=10, resample=resample, random_state=0
    ).fit(X, y)
    assert len(model.estimators_) > 1 and model.score(X, y) > 0.8


@pytest.mark.parametrize("algorithm", ["discrete", "real"])
@pytest.mark.parametrize(("rate", "depth"), [(3, 1), (20, 1), (1, 6), (20, 6)])
def test_large_rates_and_deep_trees_stay_finite(algorithm, rate, depth):
    X, y = make_classification(300, flip_y=0.03, class_sep=2, random_state=0)
    model = engine.AdaBoostClassifier(
        engine.DecisionTreeClassifier(max_depth=depth),
        n_estimators=300,
        learning_rate=rate,
        algorithm=algorithm,
    )
    history, _ = fit_with_history(model, X, y)
    assert [weights.sum() for weights in history.replay(len(history))] == pytest.approx(
        [1] * (len(history) + 1)
    )
    assert (
        np.isfinite(model.feature_importances_).all() and np.isfinite(model.predict_proba(X)).all()
    )


def test_a_perfect_first_tree_gives_one_round_and_says_why():
    history, notices = fit_with_history(
        engine.AdaBoostClassifier(), [[0], [1], [2], [3]], [0, 0, 1, 1]
    )
    assert len(history) == 1 and "every training row right" in notices[0]


@pytest.mark.parametrize("algorithm", ["discrete", "real"])
def test_stumps_on_xor_suggest_a_stronger_learner(algorithm):
    with pytest.warns(TrainingNotice, match="stronger"):
        engine.AdaBoostClassifier(algorithm=algorithm).fit(
            [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
        )
