"""A reopened run whose folds' models were too large to save."""

from dataclasses import replace

import numpy as np
import pytest

from tests.making import FOREST, LINEAR, block, mixed_frame, train
from workbench.evaluation.fits import Cache, arrays_in
from workbench.model.insight.explain.account import judge_for
from workbench.model.project import large_models
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.project.schema import fit_cache
from workbench.model.reasons.explaining import REFITTED, held_out_contributions
from workbench.model.training.fold_models import models_by_fold
from workbench.model.training.training import Training
from workbench.runtime.answer import Answer
from workbench.runtime.errors import UserError

BOOSTING = block("gradient_boosting", n_estimators=20, early_stopping=True)


@pytest.fixture
def reopened(tmp_path, monkeypatch):
    monkeypatch.setattr(large_models, "LARGE_MODEL_BYTES", 100)

    def saved_and_opened(run, *, by_another_engine=False):
        save_project(Project.of_run(run), tmp_path / "p.ewb")
        if by_another_engine:
            monkeypatch.setattr(fit_cache, "ENGINE_VERSION", -1)
        opened = open_project(tmp_path / "p.ewb").run
        assert not opened.fold_models
        return opened

    return saved_and_opened


def all_bytes(value):
    return [array.tobytes() for array in arrays_in(value)]


@pytest.mark.parametrize("by_another_engine", [False, True])
@pytest.mark.parametrize(
    ("design", "setup"),
    [
        (block("voting", FOREST, LINEAR, BOOSTING), {"time": "day"}),
        (block("stacking", FOREST, LINEAR, final=FOREST), {"log_target": True}),
    ],
)
def test_they_are_fitted_again_as_they_were(reopened, design, setup, by_another_engine):
    run = train(mixed_frame(classes=0), design, folds=2, **setup)
    opened = reopened(run, by_another_engine=by_another_engine)
    assert all_bytes(models_by_fold(opened, run.folds)) == all_bytes(run.fold_models)


def test_a_row_is_explained_as_before_and_its_model_is_fitted_once(reopened):
    run = train(mixed_frame(), FOREST, folds=3)
    opened = reopened(run)
    judge = judge_for(opened, 5)
    assert not judge.has_seen_row
    assert all_bytes(judge.model) == all_bytes(judge_for(run, 5).model)
    assert judge_for(opened, 5).model is judge.model
    before, after = (held_out_contributions(each, np.arange(200)) for each in (run, opened))
    assert (after.values == before.values).all()
    assert not after.notices


def test_members_are_combined_anew_without_a_fit(reopened):
    run = train(mixed_frame(), block("voting", FOREST, BOOSTING), folds=2)
    opened = reopened(run)
    again = Training(opened.problem, opened.design, Cache(), known=opened.fits).run()
    assert again.fits_made == 0
    assert again.result.scores == run.result.scores
    assert again.kept_rounds == run.kept_rounds
    assert all_bytes(models_by_fold(again, run.folds)) == all_bytes(run.fold_models)


def test_reasons_say_so_if_the_models_came_out_differently(reopened):
    opened = reopened(train(mixed_frame(classes=0), FOREST, folds=2))
    result = replace(opened.result, answer=Answer(opened.result.answer.values + 1))
    changed = replace(opened, results={opened.root.uid: result})
    assert held_out_contributions(changed, np.arange(9)).notices == (REFITTED,)


def test_a_design_that_can_no_longer_be_trained_is_named_as_the_reason(reopened):
    opened = reopened(train(mixed_frame(), FOREST, folds=2))
    design = replace(opened.design, root=replace(opened.root, params={"n_estimators": -1}))
    with pytest.raises(UserError, match="too large to save"):
        models_by_fold(replace(opened, design=design), opened.folds)
