import numpy as np
import pytest

from tests.making import coded_frame, coin_flips, frame_of, mixed_frame, problem_of
from tests.model.search.counting import AMPLE_SECONDS, stopping_after
from workbench.evaluation.fits import Cache, bytes_in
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


def searched(problem, n_trials):
    trials = []
    with stopping_after(n_trials, trials) as on_event:
        return auto_build(problem, AMPLE_SECONDS, Cache(), on_event), trials[-1]


def test_auto_build_reports_chance_on_coin_flips():
    runs = [searched(problem_of(coin_flips(seed=seed)), n_trials=9)[0] for seed in range(5)]
    assert np.mean([run.result.scores["auc"] for run in runs]) == pytest.approx(0.5, abs=0.04)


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


def test_it_finds_codes_among_numbers_and_then_gives_them_to_every_model():
    trials = []
    with stopping_after(5, trials) as on_event:
        run = auto_build(problem_of(coded_frame()), AMPLE_SECONDS, Cache(), on_event)
    _tree, _linear, pilot, derived_pilot, later = trials
    assert derived_pilot.score > pilot.score + 0.03
    assert later.title.startswith("Derived features")
    assert run.result.scores["auc"] > pilot.score + 0.03


def test_members_that_would_make_the_export_too_large_are_left_out(monkeypatch):
    limit = 30_000
    problem = problem_of(mixed_frame(600, classes=0))
    unlimited, _ = searched(problem, n_trials=5)
    monkeypatch.setattr("workbench.model.search.shortlist.EXPORT_BYTES", limit)
    limited, last = searched(problem, n_trials=5)
    assert bytes_in(limited.model) <= limit < bytes_in(unlimited.model)
    assert limited.result.scores["r2"] == last.best > 0.5


def test_trials_that_wait_for_a_slow_choice_are_all_announced(monkeypatch):
    monkeypatch.setattr("workbench.model.search.shortlist.CHOOSING_SHARE", 0)
    monkeypatch.setattr("workbench.model.search.sizing.Sizing.block_for", lambda *_, **__: None)
    trials = []
    run = auto_build(problem_of(mixed_frame(300)), AMPLE_SECONDS, Cache(), trials.append)
    assert [len(trial.selection.weights) for trial in trials] == [1, 2, 3, 4]
    assert run.result.scores["auc"] == trials[-1].best > trials[0].best
