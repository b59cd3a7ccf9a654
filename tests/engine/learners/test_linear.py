import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit

from workbench.engine.learners.linear import LinearClassifier

X = np.repeat([[-1.0], [1.0]], 10, axis=0)
Y = np.repeat([0, 1], 10)


@pytest.mark.parametrize("C", [0.01, 1.0, 5.0])
def test_fit_strength_means_the_same_on_every_scikit_learn(C):
    # At the optimum, the penalty's gradient balances the loss's.
    weight = brentq(lambda w: w - C * len(Y) * expit(-w), 0, 50)
    probability = LinearClassifier(C=C).fit(X, Y).predict_proba(X)[-1, 1]
    assert probability == pytest.approx(expit(weight), abs=3e-4)
