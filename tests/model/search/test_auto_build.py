import numpy as np
import pytest

from tests.making import coin_flips, mixed_frame, problem_of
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
