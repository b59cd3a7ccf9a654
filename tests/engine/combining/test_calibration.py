"""Calibration mends probabilities that are off, and leaves sound ones alone."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, logit, softmax

from workbench.engine.combining.combiners.calibration import CalibrationCombiner, _Likelihood
from workbench.engine.combining.combiners.protocol import Evidence
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import ABSTAIN, from_probabilities

DISTORTIONS = {
    "too sure": lambda chance: expit(3 * logit(chance)),
    "all but certain": lambda chance: expit(20 * logit(chance)),
    "close to a half": lambda chance: expit(logit(chance) / 15),
    "balanced classes": lambda chance: expit(logit(chance) + 2),
}


def two_classes(chance):
    return from_probabilities(np.column_stack([1 - chance, chance]))


def drawn(rows, seed=0):
    draws = np.random.default_rng(seed)
    chance = expit(draws.normal(-1.5, 1.5, rows))
    return chance, (draws.random(rows) < chance).astype(int)


def evidence_of(answer, y, weights=None):
    classes = np.arange(answer.values.shape[1])
    return Evidence(Sample(X=None, y=y, classes=classes, weights=weights), [answer])


def learned(answer, y, weights=None):
    return CalibrationCombiner().learn(evidence_of(answer, y, weights)).to_node()


@pytest.mark.parametrize("name", DISTORTIONS)
def test_it_recovers_the_true_chances_and_keeps_their_order(name):
    distort = DISTORTIONS[name]
    chance, y = drawn(5000)
    node = learned(two_classes(distort(chance)), y)
    true = np.linspace(0.02, 0.8, 200)
    found = node.calibrate(two_classes(distort(true))).values[:, 1]
    assert np.abs(found - true).mean() < 0.025
    assert (np.diff(found) > 0).all()


def test_sound_probabilities_are_left_alone():
    changes = []
    for seed in range(10):
        chance, y = drawn(500, seed)
        answer = two_classes(chance)
        changes.append(np.abs(learned(answer, y).calibrate(answer).values - answer.values).mean())
    assert np.median(changes) < 1e-4
    assert np.mean(changes) < 0.005


def test_certainties_become_the_rates_that_they_had():
    says = np.repeat([0.0, 1.0], 1000)
    y = np.repeat([0, 1, 0, 1], [900, 100, 300, 700])
    found = learned(two_classes(says), y).calibrate(two_classes(np.array([0.0, 1.0])))
    assert found.values[:, 1] == pytest.approx([0.1, 0.7], abs=0.01)


def test_a_model_that_is_always_wrong_is_not_turned_round():
    chance, y = drawn(1000)
    found = learned(two_classes(1 - chance), y).calibrate(two_classes(np.linspace(0, 1, 50)))
    assert (np.diff(found.values[:, 1]) > 0).all()


def test_row_weights_count_and_their_unit_does_not():
    answer = two_classes(np.full(2000, 0.5))
    y = np.arange(2000) % 2
    for unit in (1e-6, 1e6):
        node = learned(answer, y, weights=unit * np.where(y, 1, 4))
        assert node.calibrate(answer).values[0, 1] == pytest.approx(0.2, abs=0.01)


def test_many_classes_are_mended_though_one_never_occurs():
    draws = np.random.default_rng(0)
    scores = draws.normal(size=(4000, 4)) + np.array([0, 1, 0, -30])
    y = (scores + draws.gumbel(size=scores.shape)).argmax(axis=1)
    answer = from_probabilities(softmax(3 * scores + [2, 0, 0, 0], axis=1))
    found = learned(answer, y).calibrate(answer).values
    assert np.abs(found - softmax(scores, axis=1)).mean() < 0.015


@pytest.mark.parametrize("y", [[0, 1], [0, 0, 0], [1, 0, 1, 0]])
def test_a_few_rows_never_show_certainty(y):
    answer = two_classes(np.array(y, dtype=float))
    found = learned(answer, np.array(y)).calibrate(answer).values
    assert ((found > 0) & (found < 1)).all()


def test_an_abstention_stays_one():
    chance, y = drawn(200)
    answer = two_classes(chance)
    answer.labels[:50] = ABSTAIN
    labels = learned(answer, y).calibrate(answer).labels
    assert np.flatnonzero(labels == ABSTAIN).tolist() == list(range(50))


@pytest.mark.parametrize("shares_slopes", [True, False])
def test_the_gradient_is_that_of_the_loss(shares_slopes):
    draws = np.random.default_rng(0)
    answer = from_probabilities(draws.dirichlet(np.ones(3), 60))
    evidence = evidence_of(answer, np.arange(60) % 3, draws.random(60))
    likelihood = _Likelihood(evidence, shares_slopes=shares_slopes)
    point = draws.random(len(likelihood.unchanged))
    expected = approx_fprime(point, lambda near: likelihood.loss_and_gradient(near)[0])
    assert likelihood.loss_and_gradient(point)[1] == pytest.approx(expected, abs=1e-3)
