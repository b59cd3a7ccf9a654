import numpy as np
import pytest

from tests.making import mixed_frame, problem_of
from tests.model.search.counting import AMPLE_SECONDS
from workbench.engine.core.scope import scoped
from workbench.evaluation.fits import Cache, arrays_in
from workbench.model.design.design import Block
from workbench.model.search import racing
from workbench.model.search.search import Search
from workbench.model.search.shortening import rounds_of

HASTY = {"n_estimators": 200, "learning_rate": 0.3, "early_stopping": False}


def new_search(frame):
    return Search(problem_of(frame), AMPLE_SECONDS, cache=Cache(), executor=None)


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("derives", [False, True])
def test_a_booster_that_is_cut_back_is_the_one_that_a_fit_gives(classes, derives):
    frame = mixed_frame(300, classes=classes)
    block = Block("gradient_boosting", HASTY)
    if derives:
        block = Block("derived_features", members=(block,))
    with scoped(brief_curves=True):
        finisher = racing.race(block, new_search(frame), vote=None, seconds=AMPLE_SECONDS)
        fitted = new_search(frame).attempt(finisher.trial.block, seconds=None)
    assert finisher.was_cut_back
    assert rounds_of(finisher.trial.block) < HASTY["n_estimators"]
    assert finisher.trial.fits.keys() == fitted.fits.keys()
    for key, fit in fitted.fits.items():
        pairs = zip(arrays_in(fit), arrays_in(finisher.trial.fits[key]), strict=True)
        for real, cut in pairs:
            np.testing.assert_allclose(cut, real, rtol=1e-9)


def test_a_candidate_that_only_hurts_is_given_up_after_one_fold(monkeypatch):
    monkeypatch.setattr(racing, "RACE_SHARE", 0)
    search = new_search(mixed_frame(3000, classes=0))
    slow = Block("gradient_boosting", {"n_estimators": 8, "early_stopping": False})
    vote = search.attempt(slow, seconds=None).result.answer
    stump = racing.race(Block("tree", {"max_depth": 1}), search, vote=vote, seconds=AMPLE_SECONDS)
    assert not stump.is_abandoned  # it is bolder than so short a boosting

    slower = slow.with_params(n_estimators=2)
    finisher = racing.race(slower, search, vote=vote, seconds=AMPLE_SECONDS)
    assert finisher.is_abandoned
    assert finisher.trial.folds == search.folds[:1]
