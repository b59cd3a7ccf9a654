from itertools import permutations

import numpy as np
import pytest

from workbench.runtime.answer import ABSTAIN, Answer, apply_link, from_probabilities
from workbench.runtime.rules import RULES, Vote, apply_rule, borda_points

SCORES = np.array([[100, 70, 34, -25], [15, 0, -14, -10], [0.05, 0.6, 0.2, 0.15]])


def probabilities(*rows):
    """An answer on one row from each member."""
    return [from_probabilities(np.array([row], dtype=float)) for row in rows]


def vote(rule, answers, weights=None, **more):
    if weights is None:
        weights = np.ones(len(answers))
    n_classes = 0 if answers[0].labels is None else answers[0].values.shape[1]
    return apply_rule(Vote(rule=rule, weights=weights, n_classes=n_classes, **more), answers)


def test_the_worked_borda_case():
    answers = [apply_link("softmax", row[None]) for row in SCORES]
    points = borda_points(SCORES[:, :, None])[:, :, 0]
    assert points.tolist() == [[3, 2, 1, 0], [3, 2, 0, 1], [0, 3, 2, 1]]
    assert vote("borda", answers).scores[0] == pytest.approx(np.array([6, 7, 3, 2]) / 3)
    assert [vote(rule, answers).labels[0] for rule in ("borda", "majority", "score")] == [1, 0, 0]


def test_equal_scores_share_the_lower_borda_count():
    assert borda_points(np.array([[[5], [5], [1], [9]]])).ravel().tolist() == [1, 1, 0, 3]


@pytest.mark.parametrize(
    ("rule", "support"),
    [
        ("soft", [0.5, 0.5]),
        ("median", [0.4, 0.6]),
        ("min", [0.2, 0.1]),
        ("max", [0.9, 0.8]),
        ("product", [0.072, 0.048]),
        ("majority", [1, 2]),
    ],
)
def test_probability_rules(rule, support):
    answer = vote(rule, probabilities([0.9, 0.1], [0.4, 0.6], [0.2, 0.8]))
    assert answer.values[0] == pytest.approx(np.array(support) / sum(support))


def test_one_wild_member_moves_the_mean_but_not_the_median():
    answers = [Answer(np.array([[value]])) for value in (10.0, 12.0, 9000.0)]
    assert vote("median", answers).values == 12
    assert vote("median", answers[:2]).values == 11
    assert vote("median", answers, weights=[5, 1, 1]).values == 10
    assert vote("mean", answers, weights=[3, 1, 0]).values == 10.5


@pytest.mark.parametrize(
    ("rule", "k", "label"), [("and", 0, 0), ("or", 0, 1), ("k_of_n", 1, 1), ("k_of_n", 2, 0)]
)
def test_counting_rules(rule, k, label):
    answer = vote(rule, probabilities([0.9, 0.1], [0.8, 0.2], [0.2, 0.8]), positive=1, k=k)
    assert answer.labels[0] == label
    assert answer.values[0] == pytest.approx([2 / 3, 1 / 3])


def test_an_abstention_casts_no_vote_in_a_parent():
    split = probabilities([0.9, 0.1], [0.8, 0.2], [0.2, 0.8])
    silent = vote("unanimous", split)
    assert silent.labels[0] == ABSTAIN
    assert vote("unanimous", split, fallback=True).labels[0] == 0
    (other,) = probabilities([0.4, 0.6])
    assert vote("soft", [silent, other]).values[0] == pytest.approx([0.4, 0.6])
    assert vote("majority", [silent, silent]).labels[0] == ABSTAIN


def test_weights_by_member_and_class():
    answer = vote("soft", probabilities([0.6, 0.4], [0.6, 0.4]), weights=[[1, 3], [1, 1]])
    assert answer.values[0] == pytest.approx(np.array([1.2, 1.6]) / 2.8)


def test_a_tie_goes_to_the_higher_mean_probability_then_the_first_class():
    assert vote("majority", probabilities([0.55, 0.45], [0.1, 0.9])).labels[0] == 1
    assert vote("majority", probabilities([0.3, 0.7], [0.7, 0.3])).labels[0] == 0


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if rule.suits(2)])
def test_no_rule_depends_on_member_order(rule):
    chances = np.random.default_rng(0).integers(0, 11, size=(4, 300)) / 10
    answers = [from_probabilities(np.array([1 - p, p]).T) for p in chances]
    outcomes = {
        vote(rule, order, positive=1, k=2).labels.tobytes() for order in permutations(answers)
    }
    assert len(outcomes) == 1
