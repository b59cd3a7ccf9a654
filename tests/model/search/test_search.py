import numpy as np
import pytest

from tests.making import coin_flips, mixed_frame, problem_of
from workbench.engine.core.scope import Stop, scoped
from workbench.evaluation.fits import Cache
from workbench.evaluation.selection import MOST_MEMBERS
from workbench.model.design.design import Block
from workbench.model.design.design_json import design_from_record, design_record
from workbench.model.project.samples import SAMPLES
from workbench.model.search import auto_build as building
from workbench.model.search.tuning import tune
from workbench.model.training.training import SEARCHED, Training

AMPLE = 600  # so that these tests end by their count of trials, never by the clock


def stopping_after(count, trials, stop):
    return lambda trial: trials.append(trial) or (len(trials) == count and stop.keep())


def test_auto_build_gives_an_ordinary_small_design_and_can_be_stopped():
    problem, stop, trials, cache = problem_of(mixed_frame(300)), Stop(), [], Cache()
    with scoped(stop=stop):
        run = building.auto_build(problem, AMPLE, cache, stopping_after(6, trials, stop))
    assert len(trials) == 6 and run.complete and len(run.members) <= MOST_MEMBERS
    assert run.result.scores["auc"] == trials[-1].best > trials[0].score
    again = Training(problem, design_from_record(design_record(run.design)), cache).run()
    assert again.fits_made == 0 and SEARCHED in again.notices


def test_auto_build_reports_chance_on_coin_flips(monkeypatch):
    monkeypatch.setattr(building, "MOST_TRIALS", 9)
    runs = [
        building.auto_build(problem_of(coin_flips(seed=seed)), AMPLE, Cache()) for seed in range(5)
    ]
    assert np.mean([run.result.scores["auc"] for run in runs]) == pytest.approx(0.5, abs=0.04)


def test_tuning_starts_from_the_present_settings_and_improves_them():
    stop, trials = Stop(), []
    with scoped(stop=stop):
        tune(
            problem_of(mixed_frame(300)),
            Block("tree"),
            AMPLE,
            Cache(),
            stopping_after(12, trials, stop),
        )
    assert trials[0].params["max_depth"] is None and trials[-1].best > trials[0].score + 0.03


def test_each_sample_shows_its_idea():
    from workbench.model.insight.inside.rules import results_by_rule
    from workbench.model.insight.weights.labels import PROBABLY_WRONG, suspects_for
    from workbench.model.problem.problem import build_problem

    documents = {name: sample.document() for name, sample in SAMPLES.items()}
    runs = {
        name: Training(build_problem(d.table, d.setup), d.design, Cache()).run()
        for name, d in documents.items()
    }
    assert (
        suspects_for(runs["moons"].problem, *runs["moons"].histories.values()).suspicion
        > PROBABLY_WRONG
    ).sum() == 8
    assert runs["churn"].result.scores["auc"] > 0.75
    rules = results_by_rule(runs["rents"], Cache())
    assert rules["median"].scores["r2"] > rules["mean"].scores["r2"] + 0.01
    assert runs["valley"].result.scores["r2"] > 0.95
