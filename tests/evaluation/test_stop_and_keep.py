import pytest

from tests.evaluation.watching import Watched, at_round
from tests.making import LINEAR, TREE, block, mixed_frame
from workbench.evaluation.dataset import Split
from workbench.evaluation.events import Ended
from workbench.evaluation.fits import Cache
from workbench.evaluation.stop_and_keep import UNBEGUN_ROUNDS

SPLITS = 6  # five folds, and all rows
LONG_BOOST = block("adaboost", n_estimators=40)
SLOW_STACK = block("stacking", LINEAR, TREE, final=LONG_BOOST)


def after_fit(uid, *left_out):
    split = Split(frozenset(left_out))
    return lambda event: isinstance(event, Ended) and (event.block, event.split) == (uid, split)


def final_rounds(run):
    """Of a stack's final model: on all rows, and then on each fold."""
    return [len(model.final.roots) for model in (run.model, *run.fold_models)]


def assert_leaves_no_trace(training, kept_run):
    resumed = training.run(known=kept_run.fits)
    training.cache = Cache()
    assert resumed.result.scores == training.run().result.scores


@pytest.mark.parametrize(
    "record",
    [
        block("voting", LONG_BOOST, LINEAR),
        block("stacking", LONG_BOOST, LINEAR),
        block("stacking", block("voting", LONG_BOOST, LINEAR, weights="held_out")),
    ],
)
def test_a_member_keeps_its_rounds_and_nothing_partial_is_cached(record):
    training = Watched(record)
    run = training.run(keep_when=at_round(17))
    assert not run.complete
    assert run.folds == (0,)
    assert run.result.scores["auc"] > 0.75
    for model in (run.model, *run.fold_models):
        assert [len(node.roots) for node in model.walk() if node.kind == "trees"] == [17]
    assert "17 of 40" in " ".join(run.notices)
    assert_leaves_no_trace(training, run)


def test_a_block_that_stops_early_gets_the_rounds_that_its_first_fold_reached():
    training = Watched(block("gradient_boosting", learning_rate=0.01), mixed_frame(300, 0))
    run = training.run(keep_when=at_round(25))
    assert len(run.model.roots) == 25
    assert len(run.fold_models[0].roots) == 25
    assert training.fits_needed(known=run.fits) == SPLITS


def test_a_final_model_keeps_its_rounds_and_is_scored_with_as_many():
    training = Watched(SLOW_STACK)
    run = training.run(keep_when=at_round(17))
    assert not run.complete
    assert final_rounds(run) == [17, 17]
    assert "17 of 40" in " ".join(run.notices)
    assert training.fits_needed(known=run.fits) == SPLITS
    assert_leaves_no_trace(training, run)


def test_a_final_model_that_had_not_begun_is_made_briefly():
    training = Watched(SLOW_STACK)
    first_member = training.design.root.members[0].uid
    run = training.run(keep_when=after_fit(first_member))
    assert final_rounds(run) == [UNBEGUN_ROUNDS, UNBEGUN_ROUNDS]


def test_the_folds_whose_final_model_had_finished_are_kept():
    training = Watched(SLOW_STACK)
    run = training.run(keep_when=after_fit(training.design.root.final.uid, 2))
    assert run.folds == (0, 1, 2)
    assert final_rounds(run) == [40, 40, 40, 40]
    assert training.fits_needed() == 2


def test_no_fold_is_given_up_for_the_default_final_model():
    training = Watched(block("stacking", LINEAR, TREE))
    last_member = training.design.root.members[-1].uid
    run = training.run(keep_when=after_fit(last_member, 1, 4))
    assert run.folds == (0, 1)
