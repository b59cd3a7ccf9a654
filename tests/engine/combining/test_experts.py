import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression

from workbench.engine import MixtureOfExpertsClassifier, MixtureOfExpertsRegressor, VotingRegressor


def test_two_linear_experts_fit_the_absolute_value_where_their_mean_cannot():
    X = np.random.default_rng(0).uniform(-1, 1, size=(1000, 1))
    y = np.abs(X[:, 0])
    lines = [("one", LinearRegression()), ("two", LinearRegression())]
    mixture = MixtureOfExpertsRegressor(lines, specialise=True).fit(X[:500], y[:500])
    vote = VotingRegressor(lines).fit(X[:500], y[:500])
    assert mixture.score(X[500:], y[500:]) > 0.98
    assert abs(vote.score(X[500:], y[500:])) < 0.05


def test_a_gate_learns_where_each_expert_is_right():
    X = np.random.default_rng(0).uniform(-1, 1, size=(600, 1))
    y = X[:, 0] > 0.3
    experts = [
        ("never", DummyClassifier(strategy="constant", constant=0)),
        ("always", DummyClassifier(strategy="constant", constant=1)),
    ]
    assert MixtureOfExpertsClassifier(experts).fit(X, y).score(X, y) > 0.95
