import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, block, problem_of, train
from workbench.model.design.design_json import design_from_record
from workbench.model.training.suggestions import suggest, suggestion_for

ROWS = 1000
BOOSTING = design_from_record(block("gradient_boosting"))
TARGETS = {
    "prices": lambda draws: draws.lognormal(8, 0.8, ROWS),
    "counts": lambda draws: draws.poisson(0.7, ROWS),
    "claims": lambda draws: draws.lognormal(7, 1, ROWS).round() * draws.binomial(1, 0.3, ROWS),
    "heights": lambda draws: draws.normal(170, 9, ROWS),
    "one slip": lambda draws: np.append(draws.normal(170, 9, ROWS - 1), 17_000),
    "ratings": lambda draws: draws.binomial(5, 0.7, ROWS),
    "profits": lambda draws: draws.lognormal(0, 1, ROWS) - 1,
    "flags": lambda draws: (draws.random(ROWS) < 0.05).astype(int),
}


def frame_with(target, other="x"):
    draws = np.random.default_rng(0)
    return pd.DataFrame({other: draws.random(ROWS), "y": TARGETS[target](draws)})


@pytest.mark.parametrize(
    ("target", "action"),
    [
        ("prices", "Use a log target"),
        ("counts", "Use the Poisson loss"),
        ("claims", "Use the Tweedie loss"),
    ],
)
def test_a_suggestion_fits_the_target_and_goes_once_it_is_followed(target, action):
    frame = frame_with(target)
    problem = problem_of(frame)
    suggestion = suggest(problem, BOOSTING)
    assert suggestion.action == action

    setup = suggestion.changed_setup(problem.setup)
    followed = problem_of(frame, task=setup.task, log_target=setup.log_target)
    assert followed.task == "regression"
    assert suggest(followed, suggestion.changed_design(BOOSTING)) is None


@pytest.mark.parametrize("target", ["heights", "one slip", "ratings", "profits", "flags"])
def test_other_targets_get_none(target):
    assert suggest(problem_of(frame_with(target)), BOOSTING) is None


def test_counts_beside_a_duration_may_be_a_rate():
    assert suggest(problem_of(frame_with("counts", "Duration")), BOOSTING).exposure == "Duration"


def test_negative_predictions_of_a_price_are_counted():
    x = np.linspace(0, 5, 200)
    run = train(pd.DataFrame({"x": x, "y": np.exp(x)}), LINEAR, folds=2)
    suggestion = suggestion_for(run)
    assert suggestion.text.startswith(f"{(run.result.answer.values < 0).sum()} held-out")
    assert suggestion.log_target
