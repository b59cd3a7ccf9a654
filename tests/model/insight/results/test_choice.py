import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.making import mixed_frame, problem_of
from tests.model.search.counting import AMPLE_SECONDS, stopping_after
from workbench.evaluation.fits import Cache
from workbench.evaluation.results import by_folds
from workbench.model.insight.results.choice import search_choice
from workbench.model.search.auto_build import auto_build


def test_the_board_holds_the_design_that_was_built_with_both_its_scores():
    trials = []
    with stopping_after(4, trials) as on_event:
        run = auto_build(problem_of(mixed_frame(300)), AMPLE_SECONDS, Cache(), on_event)
    choice = search_choice(trials)
    weights = np.array([run.vote_weights[member.uid] for member in run.members])
    weights /= weights.sum()
    shown = [candidate.weight for candidate in choice.candidates if candidate.weight]
    assert sorted(shown) == pytest.approx(sorted(weights), abs=1e-3)
    assert choice.chosen.honest == run.result.scores["auc"]

    data = run.problem.data
    members = [by_folds(run.results[member.uid].answer, data, run.folds) for member in run.members]
    by_fold = []
    for fold, answers in zip(run.folds, zip(*members, strict=True), strict=True):
        chances = weights @ [answer.values[:, 1] for answer in answers]
        by_fold.append(roc_auc_score(data.y[data.rows_of(fold)], chances))
    assert choice.chosen.score == pytest.approx(np.mean(by_fold), abs=1e-3)
    assert choice.chosen.loss <= min(candidate.loss for candidate in choice.candidates)
    assert choice.best_single.score == max(trial.score for trial in trials)
