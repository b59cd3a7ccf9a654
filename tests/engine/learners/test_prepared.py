"""Lowered learners and boosters predict what the library that fitted them does."""

from importlib import import_module

import numpy as np
import pytest
from sklearn import linear_model, naive_bayes, neighbors, svm

from tests.making import mixed_frame, problem_of
from workbench.engine.core.scope import Round, Stop, scoped
from workbench.engine.learners.knn import NeighboursClassifier
from workbench.engine.learners.linear import LinearClassifier, LinearRegressor
from workbench.engine.learners.naive_bayes import NaiveBayesClassifier
from workbench.engine.learners.neural_net import NetworkClassifier, NetworkRegressor
from workbench.engine.learners.svm import MarginClassifier
from workbench.runtime.answer import per_class
from workbench.runtime.nodes import answer_node


def data(classes):
    found = problem_of(mixed_frame(500, classes)).data
    return found.X[:300], found.y[:300], found.X[300:].copy(), found.y[300:], found.categorical


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (LinearClassifier(), linear_model.LogisticRegression(max_iter=300)),
        (NaiveBayesClassifier(), naive_bayes.GaussianNB(var_smoothing=0.03)),
        (NeighboursClassifier(), neighbors.KNeighborsClassifier(15)),
        (MarginClassifier(gamma=0.1), svm.SVC(gamma=0.1)),
        (MarginClassifier(kernel="linear"), svm.LinearSVC(dual=False)),
    ],
)
def test_learners(ours, theirs, classes):
    X, y, new, _, categorical = data(classes)
    answer = answer_node(
        ours.set_params(categorical_features=categorical).fit(X, y)._to_node(), new
    )
    theirs.fit(ours.steps_.apply(X), y)
    if isinstance(ours, MarginClassifier):
        assert answer.scores == pytest.approx(
            per_class(theirs.decision_function(ours.steps_.apply(new))), abs=1e-6
        )
    else:
        assert answer.values == pytest.approx(
            theirs.predict_proba(ours.steps_.apply(new)), abs=1e-6
        )


@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (NetworkClassifier(random_state=0), 3),
        (NetworkRegressor(random_state=0), 0),
        (LinearRegressor(), 0),
    ],
)
def test_learners_learn_from_gaps_and_categories(model, classes):
    X, y, new, truth, categorical = data(classes)
    assert model.set_params(categorical_features=categorical).fit(X, y).score(new, truth) > 0.65


def booster(name, classes, categorical, rounds=25):
    pytest.importorskip(name.lower())
    kind = getattr(
        import_module(f"workbench.engine.boosters.{name.lower()}"),
        name + ("Classifier" if classes else "Regressor"),
    )
    return kind(n_estimators=rounds, categorical_features=categorical, random_state=0)


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("name", ["XGBoost", "LightGBM", "CatBoost"])
def test_boosters(name, classes):
    X, y, new, _, categorical = data(classes)
    model = booster(name, classes, categorical).fit(X, y)
    new[::9, 0], new[::7, categorical[0]] = np.nan, np.nan  # gaps where training had none
    new = np.vstack([new, X])  # training values can sit exactly on a threshold
    if name == "CatBoost":
        expected = model.booster_.predict(
            model._data(new), "Probability" if classes else "RawFormulaVal"
        )
    else:
        expected = model.booster_.predict(model._data(new) if name == "XGBoost" else new)
    expected = expected.reshape(len(new), -1)
    if not classes:  # the library is given a standardised target
        expected = expected.astype(float) * y.std() + y.mean()
    assert answer_node(model._to_node(), new).values[:, -expected.shape[1] :] == pytest.approx(
        expected, rel=1e-5, abs=1e-5
    )


@pytest.mark.parametrize("name", ["XGBoost", "LightGBM", "CatBoost"])
def test_boosters_draw_curves_and_stop(name):
    X, y, new, truth, categorical = data(2)
    stop, heard = Stop(), []

    def on_event(_, event):
        heard.append(event)
        if len(heard) == 5:
            stop.keep()

    with scoped(stop=stop, listener=on_event, watched=True, held_out=(new, truth)):
        model = booster(name, 2, categorical, rounds=500).fit(X, y)
    assert len(model._to_node().roots) == len(heard) == 5 and isinstance(heard[-1], Round)
    assert heard[-1].held_out == pytest.approx(1 - model.score(new, truth))
