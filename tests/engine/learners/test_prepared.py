"""A learner's node predicts what scikit-learn does on the same prepared inputs."""

import numpy as np
import pytest
from sklearn import linear_model, naive_bayes, neighbors, svm

from tests.making import mixed_frame, problem_of
from workbench.engine.learners.knn import NeighboursClassifier
from workbench.engine.learners.linear import LinearClassifier, LinearRegressor
from workbench.engine.learners.naive_bayes import NaiveBayesClassifier
from workbench.engine.learners.neural_net import NetworkClassifier, NetworkRegressor
from workbench.engine.learners.prepared import MOST_LEVELS, learn_steps
from workbench.engine.learners.svm import MarginClassifier
from workbench.runtime.answer import per_class
from workbench.runtime.nodes import answer_node

TRAINING = slice(300)
NEW = slice(300, None)


def fit(model, classes):
    data = problem_of(mixed_frame(500, classes)).data
    model.set_params(categorical_features=data.categorical)
    model.fit(data.X[TRAINING], data.y[TRAINING])
    return data


def fit_alike(ours, theirs, classes):
    """Our node's answer on new rows, and those rows as `theirs` takes them."""
    data = fit(ours, classes)
    theirs.fit(ours.steps_.apply(data.X[TRAINING]), data.y[TRAINING])
    return answer_node(ours._to_node(), data.X[NEW]), ours.steps_.apply(data.X[NEW])


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (LinearClassifier(), linear_model.LogisticRegression(max_iter=300)),
        (NaiveBayesClassifier(), naive_bayes.GaussianNB(var_smoothing=0.03)),
        (NeighboursClassifier(), neighbors.KNeighborsClassifier(15)),
    ],
)
def test_probabilities_are_scikit_learns(ours, theirs, classes):
    answer, prepared = fit_alike(ours, theirs, classes)
    assert answer.values == pytest.approx(theirs.predict_proba(prepared), abs=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (MarginClassifier(gamma=0.1), svm.SVC(gamma=0.1)),
        (MarginClassifier(kernel="linear"), svm.LinearSVC(dual=False)),
    ],
)
def test_margins_are_scikit_learns(ours, theirs, classes):
    answer, prepared = fit_alike(ours, theirs, classes)
    assert answer.scores == pytest.approx(per_class(theirs.decision_function(prepared)), abs=1e-6)


@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (NetworkClassifier(random_state=0), 3),
        (NetworkRegressor(random_state=0), 0),
        (LinearRegressor(), 0),
    ],
)
def test_learners_learn_from_gaps_and_categories(model, classes):
    data = fit(model, classes)
    assert model.score(data.X[NEW], data.y[NEW]) > 0.65


def test_a_gap_is_filled_with_the_median_and_marked():
    X = np.array([[1.0], [2.0], [6.0], [np.nan]])
    filled = np.array([1, 2, 6, 2])
    scaled, is_gap = learn_steps(X, categorical=[]).apply(X).T
    assert scaled == pytest.approx((filled - filled.mean()) / filled.std())
    assert is_gap.tolist() == [0, 0, 0, 1]


def test_only_the_commonest_categories_get_a_column():
    common = np.arange(1, MOST_LEVELS + 1)
    codes = np.concatenate([[0.0], common, common])
    steps = learn_steps(codes[:, None], categorical=[0])
    assert steps.category_codes.tolist() == common.tolist()


def test_a_gap_in_a_column_that_had_none_is_read_as_its_median():
    years = np.arange(2000.0, 2021.0)[:, None]
    model = LinearRegressor().fit(years, years[:, 0] - 2000)
    assert model.predict([[np.nan]]) == pytest.approx(model.predict([[2010.0]]))
