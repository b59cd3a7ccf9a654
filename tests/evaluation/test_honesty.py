"""Where there is nothing to learn, every way of learning must report chance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.making import (
    FOREST,
    LINEAR,
    TREE,
    VOTE,
    block,
    coin_flips,
    mixed_frame,
    problem_of,
    train,
)
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN
from workbench.evaluation.fits import Cache
from workbench.evaluation.metrics import score
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training

MEMORISERS = (block("knn", n_neighbors=1), block("tree"), LINEAR)
CONSTANT = block("tree", min_samples_leaf=100)
DESIGNS = {
    "stacking": block("stacking", *MEMORISERS),
    "stacking a constant": block("stacking", CONSTANT, *MEMORISERS, final=FOREST),
    "greedy weights": block("voting", *MEMORISERS, weights="greedy"),
    "automatic weights": block("voting", *MEMORISERS, weights="auto"),
    "experts": block("experts", *MEMORISERS),
    "specialised experts": block("experts", TREE, TREE, specialise=True, max_iter=2),
    "a tuned threshold": FOREST | {"decision": {"tuned": True}},
    "stacking inside bagging": block(
        "bagging", block("stacking", block("tree"), TREE), n_estimators=3, oob_score=False
    ),
}


@pytest.fixture(scope="module")
def cache():
    """The designs share most of their members."""
    return Cache()


def held_out_result(problem, record, cache):
    return Training(problem, design_from_record(record), cache).score()


@pytest.mark.parametrize("name", DESIGNS)
def test_coin_flips_score_chance(name, cache):
    problems = [problem_of(coin_flips(seed=seed)) for seed in range(6)]
    results = [held_out_result(problem, DESIGNS[name], cache) for problem in problems]
    accuracies = [result.scores["accuracy"] for result in results]
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("name", ["stacking", "automatic weights", "experts", "a tuned threshold"])
def test_a_folds_own_labels_cannot_change_its_answers(name, cache):
    problem = problem_of(mixed_frame())
    data = problem.data
    is_first_fold = data.fold == 0
    flipped_y = np.where(is_first_fold, 1 - data.y, data.y)
    flipped = replace(problem, data=replace(data, y=flipped_y))

    first_fold = slice(is_first_fold.sum())
    before = held_out_result(problem, DESIGNS[name], cache).answer.take(first_fold)
    after = held_out_result(flipped, DESIGNS[name], cache).answer.take(first_fold)
    assert np.array_equal(before.values, after.values)
    assert np.array_equal(before.labels, after.labels)


def test_near_duplicates_score_chance_once_grouped():
    people = coin_flips(150).assign(person=[f"p{number}" for number in range(150)])
    frame = pd.concat([people.assign(x0=people.x0 + copy / 1000) for copy in range(4)])
    ungrouped = train(frame, DESIGNS["stacking"], roles={"person": "ignored"})
    grouped = train(frame, DESIGNS["stacking"], group="person")
    assert ungrouped.result.scores["accuracy"] > 0.95
    assert grouped.result.scores["accuracy"] == pytest.approx(0.5, abs=0.09)


def assert_no_leak(data, split, held_out, *, allowed, depth):
    training = data.training_rows(split)
    assert len(training) > 0
    assert set(training).isdisjoint(held_out)
    assert {*training, *held_out} <= set(allowed)
    assert set(held_out) <= set(data.answered_rows(split))
    if data.groups is not None:
        assert set(data.groups[training]).isdisjoint(data.groups[held_out])
    if data.times is not None:
        assert data.times[training].max() < data.times[held_out].min()
    if depth > 0:
        for inner, inner_held_out in data.inner(split):
            assert_no_leak(data, inner, inner_held_out, allowed=training, depth=depth - 1)


@pytest.mark.parametrize(
    "setup",
    [
        {},
        {"folds": 2},
        {"folds": 1},
        {"group": "day"},
        {"time": "day"},
        {"time": "day", "hide_test": True},
    ],
)
def test_splits_never_leak_at_any_depth(setup):
    data = problem_of(mixed_frame(400), **setup).data
    visible = data.training_rows(ALL_ROWS)
    for fold in data.scored_folds:
        assert_no_leak(data, data.outer(fold), data.rows_of(fold), allowed=visible, depth=2)


def test_the_final_test_rows_are_used_for_nothing_else():
    run = train(mixed_frame(), VOTE, hide_test=True)
    hidden = run.problem.data.rows_of(HIDDEN)
    (history,) = run.histories.values()
    assert len(hidden) == 40
    assert set(hidden).isdisjoint(run.rows)
    assert set(hidden).isdisjoint(history.rows)
    assert run.test_scores() == score(run.test_answer, run.problem.data.y[hidden], positive=1)
    assert run.test_scores()["auc"] > 0.8
