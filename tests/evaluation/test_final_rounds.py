"""The model that is exported has the rounds that were scored, and learns from every row."""

from statistics import median_high

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.fits import Cache

NUMBERS = mixed_frame(300, classes=0)
BOOST = block("gradient_boosting", learning_rate=0.3, n_iter_no_change=5)

# A design that holds BOOST, and the way from its model to BOOST's.
PLACES = {
    "alone": (BOOST, lambda model: model),
    "in a vote": (block("voting", LINEAR, BOOST, weights="greedy"), lambda model: model.members[1]),
    "in a bag": (block("bagging", BOOST, n_estimators=2), lambda model: model.members[0]),
    "in a stack": (block("stacking", LINEAR, BOOST), lambda model: model.members[1]),
    "on a stack": (block("stacking", LINEAR, TREE, final=BOOST), lambda model: model.final),
    "as an expert": (
        block("experts", LINEAR, BOOST, specialise=True, max_iter=1),
        lambda model: model.members[1],
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_the_final_boosting_has_the_median_of_the_folds_rounds(place):
    record, boosting_in = PLACES[place]
    run = train(NUMBERS, record)
    fold_rounds = [len(boosting_in(model).roots) for model in run.fold_models]
    assert len(set(fold_rounds)) > 1
    assert len(boosting_in(run.model).roots) == median_high(fold_rounds)


def test_the_final_boosting_is_a_plain_fit_on_every_row():
    run = train(NUMBERS, BOOST)
    rounds = len(run.model.roots)
    plain = block("gradient_boosting", learning_rate=0.3, early_stopping=False, n_estimators=rounds)
    assert np.array_equal(run.model.values, train(NUMBERS, plain).model.values)
    assert run.model.base == pytest.approx([run.problem.data.y.mean()])


def test_the_final_network_has_the_median_of_the_folds_passes():
    run = train(mixed_frame(300), block("neural_net", learning_rate_init=0.02), folds=3)
    traces = [trace for fit in run.fits.values() for trace in fit.traces]
    fold_passes = [trace.kept_rounds for trace in traces if trace.kept_rounds]
    assert len(fold_passes) == 3
    assert len(run.curves[run.root.uid][ALL_ROWS.name]) == median_high(fold_passes)


def test_a_final_fit_is_not_reused_after_other_folds():
    cache = Cache()
    train(NUMBERS, BOOST, cache)
    hold_out = train(NUMBERS, BOOST, cache, folds=1)
    assert hold_out.fits_made == 1
    assert len(hold_out.model.roots) == len(hold_out.fold_models[0].roots)


def test_early_stopping_is_not_credited_with_rounds_that_it_never_cut():
    run = train(NUMBERS, block("gradient_boosting", n_estimators=3), folds=2)
    assert any("No fold stopped early" in notice for notice in run.notices)
