"""A booster's node predicts what the library that fitted it does."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from tests.engine.trees.test_leaf_rows import counts_by_tree, walked_counts
from tests.making import mixed_frame, problem_of
from workbench.engine.core.scope import Round, Stop, scoped
from workbench.runtime.nodes import answer_node

LIBRARIES = ["XGBoost", "LightGBM", "CatBoost"]
TRAINING = slice(300)
NEW = slice(300, None)


def dataset(classes):
    return problem_of(mixed_frame(500, classes)).data


def fit_booster(library, data, rounds=25, weights=None):
    pytest.importorskip(library.lower())
    module = import_module(f"workbench.engine.boosters.{library.lower()}")
    task = "Classifier" if data.n_classes else "Regressor"
    booster_type = getattr(module, library + task)
    model = booster_type(n_estimators=rounds, categorical_features=data.categorical, random_state=0)
    return model.fit(data.X[TRAINING], data.y[TRAINING], weights)


def own_predictions(library, model, X):
    if library == "CatBoost":
        form = "Probability" if hasattr(model, "classes_") else "RawFormulaVal"
        return model.booster_.predict(model._data(X), form)
    if library == "XGBoost":
        return model.booster_.predict(model._data(X))
    return model.booster_.predict(X)


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("library", LIBRARIES)
def test_the_node_predicts_as_the_library_does(library, classes):
    data = dataset(classes)
    model = fit_booster(library, data)
    new = data.X[NEW].copy()
    new[::9, 0] = np.nan  # gaps where training had none
    new[::7, data.categorical[0]] = np.nan
    X = np.vstack([new, data.X[TRAINING]])  # training values can sit exactly on a threshold

    expected = own_predictions(library, model, X).reshape(len(X), -1)
    if not classes:  # the library is given a standardised target
        y = data.y[TRAINING]
        expected = expected.astype(float) * y.std() + y.mean()
    values = answer_node(model._to_node(), X).values
    given = values[:, -expected.shape[1] :]  # of two classes, a library may give only the second
    assert given == pytest.approx(expected, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_booster_reports_its_rounds_and_can_be_stopped(library):
    data = dataset(classes=2)
    held_out = (data.X[NEW], data.y[NEW])
    stop = Stop()
    events = []

    def on_event(_path, event):
        events.append(event)
        if len(events) == 5:
            stop.keep()

    with scoped(stop=stop, listener=on_event, watched=True, held_out=held_out):
        model = fit_booster(library, data, rounds=500)
    assert len(model._to_node().roots) == len(events) == 5
    assert isinstance(events[-1], Round)
    assert events[-1].held_out == pytest.approx(1 - model.score(*held_out))


@pytest.mark.parametrize("classes", [0, 4])
@pytest.mark.parametrize("library", LIBRARIES)
def test_leaves_count_the_rows_that_have_weight(library, classes):
    data = dataset(classes)
    weights = np.arange(300) % 4 * 0.7
    model = fit_booster(library, data, rounds=3, weights=weights)
    expected = walked_counts(model._to_node(), data.X[TRAINING][weights > 0])
    np.testing.assert_equal(counts_by_tree(model), expected)


def test_the_counts_are_those_that_lightgbm_reports():
    model = fit_booster("LightGBM", dataset(classes=2), rounds=3)
    reported = model.booster_.trees_to_dataframe().query("split_feature.isna()")
    expected = [sorted(leaves["count"]) for _, leaves in reported.groupby("tree_index")]
    assert [sorted(counts) for counts in counts_by_tree(model)] == expected


def test_a_tree_without_splits_has_all_rows_in_its_one_leaf():
    data = dataset(classes=2)
    model = fit_booster("XGBoost", replace(data, X=np.zeros_like(data.X)), rounds=2)
    assert model._to_node().leaf_rows.tolist() == [300, 300]
