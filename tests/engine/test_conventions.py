"""The public estimators behave as scikit-learn's do."""

import pickle

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tests.making import mixed_frame
from workbench import engine
from workbench.engine.core.scope import Cancelled, Stop, scoped

OF_MEMBERS = ("Voting", "MixtureOfExperts", "Stacking")
OF_TREES = ("Bagging", "RandomForest", "ExtraTrees", "AdaBoost", "GradientBoosting", "DecisionTree")
EXCUSED = {
    "Bagging": "bags draw rows, so a repeated row is drawn differently from a weighted one",
    "RandomForest": "bags draw rows, so a repeated row is drawn differently from a weighted one",
    "MixtureOfExperts": "the gate scales its inputs, and its L2, by rows and not by weight",
    "Stacking": "the final model scales its inputs by rows and not by weight",
    "GradientBoosting": "rows of no weight still shape the bins",
    "AdaBoostRegressor": "its tree counts rows per leaf, and its worst error weightless rows",
}


def made(name):
    kind = getattr(engine, name)
    if name.startswith("DecisionTree"):
        return kind()
    if name.startswith(OF_TREES):
        return kind(n_estimators=25)
    if name.endswith("Classifier"):
        linear = LogisticRegression(tol=1e-10, max_iter=2000)
        tree = engine.DecisionTreeClassifier(max_depth=3, random_state=0)
    else:
        linear = Ridge()
        tree = engine.DecisionTreeRegressor(max_depth=3, random_state=0)
    return kind([("linear", linear), ("tree", tree)])


def test_the_public_surface():
    families = (*OF_MEMBERS, *OF_TREES)
    expected = [family + task for family in families for task in ("Classifier", "Regressor")]
    assert sorted(engine.__all__) == sorted(expected)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", engine.__all__)
def test_check_estimator(name):
    reason = next((why for family, why in EXCUSED.items() if name.startswith(family)), None)
    excused = {"check_sample_weight_equivalence_on_dense_data": reason} if reason else {}
    results = check_estimator(made(name), expected_failed_checks=excused, on_fail=None)
    failed = [result for result in results if result["status"] == "failed"]
    assert {result["check_name"]: repr(result["exception"])[:400] for result in failed} == {}


@pytest.mark.parametrize("name", engine.__all__)
def test_pipeline_and_grid_search(name):
    X, y = load_iris(return_X_y=True)
    order = np.random.default_rng(0).permutation(150)
    model = made(name)
    key = next(
        key for key in ("tree__max_depth", "n_estimators", "max_depth") if key in model.get_params()
    )
    search = GridSearchCV(
        make_pipeline(StandardScaler(), model),
        {f"{name.lower()}__{key}": [2, 20]},
        cv=2,
        error_score="raise",
    )
    search.fit(X[order], y[order])
    assert search.best_score_ > 0.8
    assert np.array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


def test_frames_with_text_reach_trees_and_pipelines():
    frame = mixed_frame(400).drop(columns="day")
    y = frame.pop("y")
    piped = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["colour"]), ("passthrough", ["a"])),
        LogisticRegression(),
    )
    members = [("piped", piped), ("forest", engine.RandomForestClassifier(20, random_state=0))]
    for model in (
        engine.StackingClassifier(members, passthrough=True),
        engine.MixtureOfExpertsClassifier(members),
        engine.AdaBoostClassifier(piped, n_estimators=5),
        engine.BaggingClassifier(max_features=0.7, random_state=0),
        engine.GradientBoostingClassifier(),
    ):
        assert model.fit(frame[:300], y[:300]).score(frame[300:], y[300:]) > 0.72, model


def test_a_search_does_not_swallow_a_cancel():
    stop = Stop()
    stop.cancel()
    with scoped(stop=stop), pytest.raises(Cancelled):
        GridSearchCV(engine.AdaBoostClassifier(), {"n_estimators": [5]}).fit(
            *load_iris(return_X_y=True)
        )


@pytest.mark.parametrize(
    "params", [{"n_estimators": 0}, {"learning_rate": -1}, {"algorithm": "gentle"}]
)
def test_bad_parameters_are_named(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        engine.AdaBoostClassifier(**params).fit([[0], [1]], [0, 1])
