"""The model that is exported has the rounds that were scored, and learns from every row."""

from statistics import median_high

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, problem_of, train
from workbench.engine.core.scope import Round, Stop, scoped
from workbench.evaluation.events import Reported
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training

BOOST = block("gradient_boosting", learning_rate=0.3, n_iter_no_change=5)
PLACES = {
    "alone": (BOOST, lambda model: model),
    "in a vote": (
        block("voting", LINEAR, BOOST, weights="greedy"),
        lambda model: model.members[1],
    ),
    "in a bag": (block("bagging", BOOST, n_estimators=2), lambda model: model.members[0]),
    "on a stack": (block("stacking", LINEAR, TREE, final=BOOST), lambda model: model.final),
    "as an expert": (
        block("experts", LINEAR, BOOST, specialise=True, max_iter=1),
        lambda model: model.members[1],
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_the_final_boosting_has_the_median_of_the_folds_rounds(place):
    design, find = PLACES[place]
    run = train(mixed_frame(300, 0), design)
    rounds = [len(find(model).roots) for model in run.fold_models]
    assert len(set(rounds)) > 1
    assert len(find(run.model).roots) == median_high(rounds)


def test_the_final_boosting_is_a_plain_fit_on_every_row():
    run = train(mixed_frame(300, 0), BOOST)
    fixed = block(
        "gradient_boosting",
        learning_rate=0.3,
        early_stopping=False,
        n_estimators=len(run.model.roots),
    )
    assert np.array_equal(run.model.values, train(mixed_frame(300, 0), fixed).model.values)
    assert run.model.base == pytest.approx([run.problem.data.y.mean()])


def test_the_final_network_has_the_median_of_the_folds_passes():
    run = train(mixed_frame(300), block("neural_net", learning_rate_init=0.02), folds=3)
    kept = [
        trace.kept_rounds for fit in run.fits.values() for trace in fit.traces if trace.kept_rounds
    ]
    assert len(kept) == 3
    assert len(run.curves[run.root.uid][""]) == median_high(kept)


def test_a_final_fit_is_not_reused_after_other_folds():
    cache = Cache()
    train(mixed_frame(300, 0), BOOST, cache)
    hold_out = train(mixed_frame(300, 0), BOOST, cache, folds=1)
    assert hold_out.fits_made == 1
    assert len(hold_out.model.roots) == len(hold_out.fold_models[0].roots)


def test_stop_and_keep_gives_the_final_fit_the_rounds_reached_so_far():
    stop = Stop()

    def on_event(event):
        if (
            isinstance(event, Reported)
            and isinstance(event.event, Round)
            and event.event.number == 25
        ):
            stop.keep()

    design = design_from_record(block("gradient_boosting", learning_rate=0.01))
    problem = problem_of(mixed_frame(300, 0))
    cache = Cache()
    with scoped(stop=stop, threads=1):
        run = Training(problem, design, cache, on_event).run()
    assert len(run.model.roots) == len(run.fold_models[0].roots) == 25
    assert Training(problem, design, cache, known=run.fits).fits_needed() == 6
