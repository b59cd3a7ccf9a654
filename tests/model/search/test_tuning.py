from tests.making import mixed_frame, problem_of
from tests.model.search.counting import AMPLE_SECONDS, stopping_after
from workbench.evaluation.fits import Cache
from workbench.model.design.design import Block
from workbench.model.search.tuning import tune


def test_tuning_starts_from_the_present_settings_and_improves_them():
    trials = []
    with stopping_after(12, trials) as on_event:
        tune(problem_of(mixed_frame(300)), Block("tree"), AMPLE_SECONDS, Cache(), on_event)
    assert trials[0].params["max_depth"] is None
    assert trials[-1].best > trials[0].score + 0.03


def test_tuning_follows_the_setups_metric():
    problem = problem_of(mixed_frame(150, classes=0), metric="mape")
    trials = []
    with stopping_after(5, trials) as on_event:
        tune(problem, Block("tree"), AMPLE_SECONDS, Cache(), on_event)
    assert trials[-1].metric == "mape"
    assert trials[-1].best == min(trial.score for trial in trials)
