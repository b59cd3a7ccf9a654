import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from tests.making import ADABOOST, FOREST, LINEAR, block, mixed_frame, train
from workbench.engine import DecisionTreeClassifier, VotingClassifier
from workbench.runtime.errors import UserError

X = np.arange(20.0)[:, None]
Y = np.arange(20) // 10


def always(*labels):
    return [
        (f"m{at}", DummyClassifier(strategy="constant", constant=label))
        for at, label in enumerate(labels)
    ]


def test_the_default_k_is_a_majority_of_the_members_that_have_a_weight():
    vote = VotingClassifier(always(1, 1, 0, 0, 0), rule="k_of_n", weights=[1, 1, 1, 0, 0])
    assert vote.fit(X, Y).predict(X).tolist() == [1] * 20


def test_the_default_k_follows_learned_weights():
    members = [("tree", DecisionTreeClassifier()), *always(0, 0)]
    vote = VotingClassifier(members, rule="k_of_n", weights="held_out").fit(X, Y)
    assert vote.weights_.tolist() == [1, 0, 0]
    assert vote.predict(X).tolist() == Y.tolist()


def test_a_k_that_the_weighted_members_cannot_reach_is_refused():
    with pytest.raises(UserError, match="only 2"):
        train(
            mixed_frame(),
            block("voting", LINEAR, ADABOOST, FOREST, rule="k_of_n", k=3, weights=[1, 1, 0]),
        )
