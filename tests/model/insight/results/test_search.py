import pytest

from workbench.evaluation.events import Tried
from workbench.model.design.design import Block
from workbench.model.insight.results.search import leaderboard, setting_scores

SCORES = [0.6, 0.8, 0.7]


def trials_of(metric, name="max_depth", values=(10, None, 100)):
    return [
        Tried(title="Tree", metric=metric, score=score, best=0, elapsed=0, params={name: value})
        for score, value in zip(SCORES, values, strict=True)
    ]


@pytest.mark.parametrize(("metric", "ranked"), [("auc", [0.8, 0.7, 0.6]), ("mae", [0.6, 0.7, 0.8])])
def test_the_best_comes_first(metric, ranked):
    board = leaderboard(trials_of(metric))
    assert [trial.score for trial in board.ranked] == ranked
    assert board.scores.tolist() == SCORES


def test_a_number_is_placed_by_its_power_of_ten_and_no_limit_is_left_out():
    setting = setting_scores(Block("tree"), "max_depth", trials_of("auc"))
    assert setting.positions.tolist() == [1, 2]
    assert setting.scores.tolist() == [0.6, 0.7]


def test_a_choice_is_placed_at_its_name():
    adaboost = Block("adaboost")
    values = ("real", "discrete", "real")
    setting = setting_scores(adaboost, "algorithm", trials_of("auc", "algorithm", values))
    names = [setting.choices[position] for position in setting.positions]
    assert names == [adaboost.show_setting("algorithm", value) for value in values]
