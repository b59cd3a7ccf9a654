import numpy as np
import pytest

from tests.making import coin_flips, frame_of, mixed_frame, problem_of
from tests.model.search.counting import AMPLE_SECONDS, stopping_after
from workbench.evaluation.fits import Cache
from workbench.evaluation.selection import MOST_MEMBERS
from workbench.model.design.design_json import design_from_record, design_record
from workbench.model.search.auto_build import auto_build
from workbench.model.training.training import SEARCHED, Training


def test_auto_build_gives_an_ordinary_small_design_and_can_be_stopped():
    problem = problem_of(mixed_frame(300))
    cache = Cache()
    trials = []
    with stopping_after(6, trials) as on_event:
        run = auto_build(problem, AMPLE_SECONDS, cache, on_event)
    assert len(trials) == 6
    assert run.complete
    assert len(run.members) <= MOST_MEMBERS
    assert run.result.scores["auc"] == trials[-1].best
    assert trials[-1].best > trials[0].score

    through_json = design_from_record(design_record(run.design))
    again = Training(problem, through_json, cache).run()
    assert again.fits_made == 0
    assert SEARCHED in again.notices


def test_auto_build_reports_chance_on_coin_flips(monkeypatch):
    monkeypatch.setattr("workbench.model.search.auto_build.MOST_TRIALS", 9)
    problems = [problem_of(coin_flips(seed=seed)) for seed in range(5)]
    runs = [auto_build(problem, AMPLE_SECONDS, Cache()) for problem in problems]
    assert np.mean([run.result.scores["auc"] for run in runs]) == pytest.approx(0.5, abs=0.04)


def searched(problem, n_trials):
    trials = []
    with stopping_after(n_trials, trials) as on_event:
        return auto_build(problem, AMPLE_SECONDS, Cache(), on_event), trials[-1]


def claims_frame():
    draws = np.random.default_rng(0)
    X = draws.normal(size=(300, 2)).round(2)
    return frame_of(X, draws.poisson(np.exp(X[:, 0])) * 1.5)


def test_the_setups_metric_chooses_the_boosters_loss_and_the_mix():
    run, last = searched(problem_of(claims_frame(), metric="poisson_deviance"), n_trials=4)
    assert last.metric == last.selection.loss_metric == "poisson_deviance"
    assert last.params["loss"] == "poisson"
    linear = 1
    assert last.selection.losses[linear] == np.inf
    assert last.selection.weights[linear] == 0
    assert run.result.scores["poisson_deviance"] < run.baseline.scores["poisson_deviance"]


def test_a_search_for_a_pinball_loss_gives_a_design_of_that_quantile():
    run, last = searched(problem_of(claims_frame(), metric="pinball_90"), n_trials=3)
    assert run.predicted_quantile == 0.9
    assert run.result.scores["pinball_90"] == last.best < run.baseline.scores["pinball_90"]
