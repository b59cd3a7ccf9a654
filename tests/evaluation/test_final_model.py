"""A stack's final model is a fit like any other."""

import pytest

from tests.evaluation.watching import Watched, at_round
from tests.making import ADABOOST, LINEAR, TREE, block, mixed_frame, train
from workbench.engine.core.scope import Cancelled
from workbench.engine.learners.linear import LinearClassifier
from workbench.evaluation.events import Began, Ended, Planned, Reported
from workbench.evaluation.fits import Cache
from workbench.runtime.errors import UserError

SPLITS = 6  # five folds, and all rows
MEMBER_FITS = 2 * 16  # of two members, with their inner folds
STUMP = block("tree", max_depth=1)
STACK = block("stacking", STUMP, TREE, final=ADABOOST)


@pytest.mark.parametrize("final", [ADABOOST, None])
def test_it_is_planned_shown_and_counted_under_its_own_block_or_else_the_stacks(final):
    stack = Watched(block("stacking", STUMP, TREE, final=final))
    shown_as = (stack.design.root.final or stack.design.root).uid
    assert stack.fits_needed() == MEMBER_FITS + SPLITS
    assert stack.run().fits_made == MEMBER_FITS + SPLITS

    (planned,) = (event for event in stack.events if isinstance(event, Planned))
    assert planned.blocks.count(shown_as) == SPLITS
    assert sorted(stack.blocks_of(Began)) == sorted(planned.blocks)
    assert sorted(stack.blocks_of(Ended)) == sorted(planned.blocks)


def test_its_rounds_are_reported_and_kept():
    stack = Watched(STACK)
    run = stack.run()
    final = run.root.final.uid
    assert set(stack.blocks_of(Reported)) == {final}
    assert [len(curve) for curve in run.curves[final].values()] == [12] * SPLITS


def test_it_is_cached_and_kept_with_the_run():
    stack = Watched(STACK)
    run = stack.run()
    assert stack.fits_needed() == 0
    stack.cache = Cache()
    assert stack.fits_needed(known=run.fits) == 0


def test_another_final_model_refits_no_member_and_a_threshold_refits_nothing():
    cache = Cache()
    train(mixed_frame(), STACK, cache)
    assert train(mixed_frame(), STACK | {"final": LINEAR}, cache).fits_made == SPLITS
    assert train(mixed_frame(), STACK | {"decision": {"threshold": 0.3}}, cache).fits_made == 0


def test_a_stack_within_a_stack_is_planned_too():
    inner = block("stacking", STUMP, TREE)
    nested = Watched(block("stacking", block("voting", inner, TREE, weights="held_out")), folds=3)
    needed = nested.fits_needed()
    assert nested.run().fits_made == needed
    assert nested.blocks_of(Ended)[-4:] == [nested.design.root.uid] * 4
    assert nested.fits_needed() == 0


def test_stop_ends_it_and_keeps_the_members_fits():
    stack = Watched(STACK)
    with pytest.raises(Cancelled):
        stack.run(cancel_when=at_round(5))
    assert stack.fits_needed() == SPLITS


def test_a_final_model_that_fails_is_named_with_its_stack(monkeypatch):
    monkeypatch.setattr(LinearClassifier, "_fit_prepared", lambda *_: 1 / 0)
    with pytest.raises(UserError, match=r"^Logistic regression.* Stacking.*division by zero"):
        train(mixed_frame(), STACK | {"final": LINEAR})
