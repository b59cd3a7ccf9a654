import warnings

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC

from workbench.cli.main import main


@pytest.fixture
def shown():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


@pytest.mark.parametrize("solver", [LogisticRegression, MLPClassifier, SVC, LinearSVC])
def test_an_iteration_limit_is_hidden_and_a_deprecation_is_not(solver, shown):
    assert main(["blocks"]) == 0
    X = np.random.default_rng(0).normal(size=(40, 3))
    solver(max_iter=1).fit(X, X[:, 0] > 0)
    warnings.warn_explicit(
        "'C' was deprecated", FutureWarning, "_logistic.py", 1, module="sklearn.linear_model"
    )
    assert [warning.category for warning in shown] == [FutureWarning]
