from dataclasses import replace

import numpy as np
import pytest

from tests.making import LINEAR, block, mixed_frame, train
from tests.shapley import by_brute_force
from workbench.engine.trees.walk import answer_compiled
from workbench.model.reasons import methods, sampling
from workbench.model.reasons.background import background_of
from workbench.model.reasons.game import Game
from workbench.model.reasons.players import players_of

ROWS = [0, 1, 2, 3, 4, 5]


def game_of(run):
    players = players_of(run.problem.inputs)
    background = background_of(run)
    return Game(background=background, player_of=players.of_feature, n_players=players.count)


def true_shares(run, game):
    def of_row(row):
        def worth(present):
            mixed = np.where(np.isin(game.player_of, list(present)), row, game.background)
            return answer_compiled(run.model, mixed).values.mean(axis=0)

        return by_brute_force(worth, game.n_players)

    return np.array([of_row(row) for row in run.problem.data.X[ROWS]])


def relative_error(run, method=methods.explainer_for):
    game = game_of(run)
    wanted = true_shares(run, game)
    shares = method(run.model, game).shares(run.problem.data.X[ROWS])
    return np.linalg.norm(shares - wanted) / np.linalg.norm(wanted)


@pytest.mark.parametrize(
    "design",
    [
        LINEAR,
        block("voting", LINEAR, block("linear", alpha=300.0)),
        block("bagging", LINEAR, n_estimators=4, max_features=0.5),
    ],
)
def test_linear_models_are_exact(design):
    assert relative_error(train(mixed_frame(classes=0), design, folds=2)) < 1e-10


def test_the_fewest_walks_are_exact_where_columns_act_apart(monkeypatch):
    monkeypatch.setattr(sampling, "EFFORT_PER_ROW", 0)
    run = train(mixed_frame(classes=0), LINEAR, folds=2)
    assert relative_error(run, sampling.sampled) < 1e-10


@pytest.mark.parametrize(("kind", "classes"), [("knn", 0), ("naive_bayes", 3), ("tabular_net", 2)])
def test_sampled_values_are_near_the_true_ones(kind, classes):
    assert relative_error(train(mixed_frame(classes=classes), block(kind), folds=2)) < 0.1


@pytest.mark.parametrize(("classes", "setup"), [(2, {}), (0, {"log_target": True})])
def test_values_that_pass_through_a_curve_are_near_the_true_ones(classes, setup):
    assert relative_error(train(mixed_frame(classes=classes), LINEAR, folds=2, **setup)) < 0.1


def test_three_classes_come_nearer_the_truth_than_sharing_a_score_in_proportion():
    run = train(mixed_frame(classes=3), LINEAR, folds=2)
    game = game_of(run)
    X = run.problem.data.X[ROWS]
    layers = run.model.member
    of_scores = replace(run.model, member=replace(layers, link="number"))
    shares = methods.explainer_for(of_scores, game).shares(X)
    wanted = true_shares(run, game)
    in_proportion = shares * (wanted.sum(axis=2) / shares.sum(axis=2))[:, :, None]
    assert relative_error(run) < np.linalg.norm(in_proportion - wanted) / np.linalg.norm(wanted) / 2


def test_trees_too_large_to_afford_are_sampled(monkeypatch):
    run = train(mixed_frame(), block("random_forest", n_estimators=5), folds=2)
    assert not methods.explainer_for(run.model, game_of(run)).is_sampled
    monkeypatch.setattr(methods, "MOST_TREE_STEPS", 100)
    assert methods.explainer_for(run.model, game_of(run)).is_sampled
