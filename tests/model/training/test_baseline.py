import pytest

from tests.making import LINEAR, coin_flips, train


@pytest.mark.parametrize("setup", [{"folds": 3}, {"folds": 5}, {"hide_test": True}, {"time": "x0"}])
def test_the_baseline_always_gives_the_answer_that_it_is_named_for(setup):
    run = train(coin_flips(202), LINEAR, **setup)
    (label,) = set(run.baseline.answer.labels.tolist())
    assert f"“{run.problem.class_names[label]}”" in run.baseline_title()
    assert run.baseline.scores["recall"] == (1 if label == run.problem.positive else 0)
