import numpy as np
import pytest
from sklearn.datasets import make_friedman1

from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import Round, Stop, scoped
from workbench.engine.learners.tabular_net import network
from workbench.engine.learners.tabular_net.embedding import learn_knots, start_embedding
from workbench.engine.learners.tabular_net.network import TabularNetClassifier, TabularNetRegressor
from workbench.engine.learners.tabular_net.training import NetworkTraining, Settings
from workbench.runtime.nodes import answer_node, node_from_record, node_to_record

CATEGORY = 2
LOSSES = {
    "squared_error": lambda mean, y: (mean - y) ** 2 / 2,
    "poisson": lambda mean, y: mean - y * np.log(mean),
    "gamma": lambda mean, y: y / mean + np.log(mean),
}


def mixed_rows(rows=400, seed=0):
    draws = np.random.default_rng(seed)
    X = np.column_stack([draws.normal(size=(rows, 2)), draws.integers(4, size=rows)])
    signal = X[:, 0] * X[:, 1] + (X[:, CATEGORY] == 1)
    X[::9, 1] = np.nan
    return X, signal


@pytest.mark.parametrize("task", [2, 3, *LOSSES])
def test_the_kernels_gradient_is_that_of_the_exported_networks_loss(task):
    X, signal = mixed_rows(rows=100)
    draws = np.random.default_rng(1)
    weights = draws.uniform(0.5, 1.5, len(X))
    if task in LOSSES:
        sample = Sample(X, np.exp(signal / 2), classes=None, weights=weights)
        target = network._number_target(sample, task)
        target = network._Target(values=target.values, link=target.link, start=target.start)
        model = TabularNetRegressor(loss=task)
    else:
        sample = Sample(X, np.argsort(signal) % task, classes=np.arange(task), weights=weights)
        target = network._class_target(sample)
        model = TabularNetClassifier()
    knots = learn_knots(X, [CATEGORY], pieces=5)
    settings = Settings(units=6, layers=3, passes=1, learning_rate=0, weight_decay=0, dropout=0)
    training = NetworkTraining(
        model._rows(sample, knots, target),
        start_embedding(X, knots, draws),
        settings,
        last_bias=target.start,
        random=draws,
    )
    training.next_pass()

    def loss():
        values = answer_node(network._node_of(training, knots, target), X).values
        if task in LOSSES:
            return np.average(LOSSES[task](values, target.values)[:, 0], weights=weights)
        return np.average(-np.log(values[np.arange(len(X)), sample.y]), weights=weights)

    flat = training.parameters.flat
    slopes = []
    for position, value in enumerate(flat.copy()):
        flat[position] = value + 0.01
        above = loss()
        flat[position] = value - 0.01
        slopes.append((above - loss()) / 0.02)
        flat[position] = value
    assert training._trainer.gradients.flat == pytest.approx(slopes, abs=2e-4)


def test_it_learns_a_smooth_target_in_any_units():
    X, y = make_friedman1(1500, random_state=0)
    plain = TabularNetRegressor(passes=60, random_state=0).fit(X[:1000], y[:1000])
    assert plain.score(X[1000:], y[1000:]) > 0.95
    scaled = TabularNetRegressor(passes=60, random_state=0).fit(1e9 * X[:1000], 1e6 * y[:1000])
    assert scaled.predict(1e9 * X[1000:]) / 1e6 == pytest.approx(plain.predict(X[1000:]), rel=0.02)


def test_far_values_new_categories_and_new_gaps_get_sober_answers():
    X, y = mixed_rows()
    model = TabularNetRegressor(categorical_features=[CATEGORY], random_state=0).fit(X, y)
    highest = X[:, 0].max()
    answers = model.predict([[highest, 0, 1], [1e30, 0, 1], [np.nan, 0, 99], [0, 0, np.nan]])
    assert answers[0] == answers[1]
    assert (np.abs(answers) < np.abs(y).max()).all()


def test_a_column_of_gaps_and_a_constant_target_do_no_harm():
    X = np.column_stack([np.full(50, np.nan), np.ones(50)])
    model = TabularNetRegressor(random_state=0).fit(X, np.full(50, 7.0))
    assert model.predict([[1, 2], [np.nan, 1]]) == pytest.approx(7)


def test_a_rows_answer_survives_storing_and_ignores_its_neighbours():
    X, y = mixed_rows()
    model = TabularNetClassifier(categorical_features=[CATEGORY], random_state=0).fit(X, y > 0)
    stored = node_from_record(node_to_record(model._to_node()))
    assert answer_node(stored, X[7:8]).values == pytest.approx(model.predict_proba(X)[7:8], 1e-12)


def test_stop_and_keep_reports_the_pass_that_it_reached():
    X, y = mixed_rows()
    stop = Stop()
    numbers = []

    def listen(_path, event):
        assert isinstance(event, Round)
        numbers.append(event.number)
        if event.number == 5:
            stop.keep()

    with scoped(stop=stop, listener=listen, watched=True):
        TabularNetRegressor(passes=100).fit(X, y)
    assert numbers == [1, 2, 3, 5, 6]
