import numpy as np
import pytest
from sklearn import ensemble
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from tests.engine.combining.members import MEMBERS, X, Y
from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.engine import DecisionTreeClassifier, GradientBoostingClassifier, VotingClassifier
from workbench.runtime.errors import UserError

MEMORISER = 2
GUESSER = 3
WITH_A_GUESSER = [*MEMBERS, ("guesser", DummyClassifier(strategy="stratified"))]

STEP_X = np.arange(20.0)[:, None]
STEP_Y = np.arange(20) // 10


def always(*labels):
    return [
        (f"member{position}", DummyClassifier(strategy="constant", constant=label))
        for position, label in enumerate(labels)
    ]


@pytest.mark.parametrize(("rule", "voting"), [("soft", "soft"), ("majority", "hard")])
def test_the_same_votes_as_scikit_learn_away_from_ties(rule, voting):
    weights = [2, 1.5, 1.1]
    theirs = ensemble.VotingClassifier(MEMBERS, voting=voting, weights=weights)
    expected = theirs.fit(X[:300], Y[:300]).predict(X)
    by_our_name = VotingClassifier(MEMBERS, rule=rule, weights=weights)
    by_their_name = VotingClassifier(MEMBERS, voting=voting, weights=weights)
    for ours in (by_our_name, by_their_name):
        assert np.array_equal(ours.fit(X[:300], Y[:300]).predict(X), expected)


def test_training_accuracy_rewards_overfitting():
    vote = VotingClassifier(WITH_A_GUESSER, weights="training_accuracy", random_state=0).fit(X, Y)
    accuracies = np.array([member.score(X, Y) for member in vote.estimators_])
    assert vote.weights_ == pytest.approx(accuracies / accuracies.sum())
    assert vote.weights_.argmax() == MEMORISER


@pytest.mark.parametrize("weights", ["held_out", "greedy"])
def test_held_out_weights_reward_neither_overfitting_nor_guessing(weights):
    vote = VotingClassifier(WITH_A_GUESSER, weights=weights, random_state=0).fit(X, Y)
    assert vote.weights_.argmax() != MEMORISER
    assert vote.weights_[GUESSER] < 0.05


def test_a_dropped_member_takes_its_weight_along():
    vote = VotingClassifier(MEMBERS, weights=[1, 2, 3]).set_params(bayes="drop").fit(X, Y)
    assert list(vote.named_estimators_) == ["linear", "memoriser"]
    assert vote.weights_.tolist() == [1, 3]


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"rule": "mean"}, "'mean'"),
        ({"rule": "or", "pos_label": 7}, "pos_label is 7"),
        ({"rule": "k_of_n", "k": 3}, "members, 2"),
        ({"weights": "best"}, "held_out"),
        ({"weights": [1, 1, 1]}, "2 members"),
        ({"weights": [1, -1]}, "negative"),
    ],
)
def test_a_bad_setting_is_refused_before_any_member_is_fitted(params, cause):
    vote = VotingClassifier(always(0, 1), **params)
    with pytest.raises(UserError, match=cause):
        vote.fit(STEP_X, STEP_Y)
    assert not hasattr(vote, "estimators_")


def test_unanimous_predicts_none_where_members_differ():
    vote = VotingClassifier(MEMBERS, rule="unanimous").fit(X, Y)
    member_labels = [member.predict(X) for member in vote.estimators_]
    all_agree = np.ptp(member_labels, axis=0) == 0
    is_answered = [label is not None for label in vote.predict(X)]
    assert is_answered == all_agree.tolist()


@pytest.mark.parametrize("member_class", [LogisticRegression, GradientBoostingClassifier])
def test_class_weights_by_text_label_apply_inside_a_vote(member_class):
    y = np.array(["stay", "leave", "stay"])[Y]

    def share_leaving(class_weight):
        vote = VotingClassifier([("only", member_class(class_weight=class_weight))])
        return np.mean(vote.fit(X[:300], y[:300]).predict(X) == "leave")

    assert share_leaving({"leave": 100}) > share_leaving(None) + 0.02


def test_a_member_without_probabilities_is_calibrated_for_a_soft_vote():
    probabilities = VotingClassifier([("svm", LinearSVC())]).fit(X, Y).predict_proba(X)
    confidence = probabilities.max(axis=1).mean()
    accuracy = np.mean(probabilities.argmax(axis=1) == Y)
    assert confidence == pytest.approx(accuracy, abs=0.07)


def test_the_default_k_is_a_majority_of_the_members_that_have_a_weight():
    vote = VotingClassifier(always(1, 1, 0, 0, 0), rule="k_of_n", weights=[1, 1, 1, 0, 0])
    assert vote.fit(STEP_X, STEP_Y).predict(STEP_X).tolist() == [1] * 20


def test_the_default_k_follows_learned_weights():
    members = [("tree", DecisionTreeClassifier()), *always(0, 0)]
    vote = VotingClassifier(members, rule="k_of_n", weights="held_out").fit(STEP_X, STEP_Y)
    assert vote.weights_.tolist() == [1, 0, 0]
    assert vote.predict(STEP_X).tolist() == STEP_Y.tolist()


def test_a_k_that_the_weighted_members_cannot_reach_is_refused():
    design = block("voting", LINEAR, TREE, TREE, rule="k_of_n", k=3, weights=[1, 1, 0])
    with pytest.raises(UserError, match="only 2"):
        train(mixed_frame(), design)
