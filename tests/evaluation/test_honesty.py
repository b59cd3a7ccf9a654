"""Where there is nothing to learn, every way of learning must report chance."""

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

MEMORISERS = block("knn", n_neighbors=1), block("tree"), LINEAR
DESIGNS = {
    "stacking": block("stacking", *MEMORISERS),
    "stacking a constant": block(
        "stacking", block("tree", min_samples_leaf=100), *MEMORISERS, final=FOREST
    ),
    "greedy weights": block("voting", *MEMORISERS, weights="greedy"),
    "experts": block("experts", *MEMORISERS),
    "specialised experts": block("experts", TREE, TREE, specialise=True, max_iter=2),
    "a tuned threshold": FOREST | {"decision": {"tuned": True}},
    "stacking inside bagging": block(
        "bagging", block("stacking", block("tree"), TREE), n_estimators=3, oob_score=False
    ),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_coin_flips_score_chance(name):
    accuracies = [
        train(coin_flips(seed=seed), DESIGNS[name]).result.scores["accuracy"] for seed in range(6)
    ]
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    "design",
    [block("stacking", *MEMORISERS), block("experts", *MEMORISERS), DESIGNS["a tuned threshold"]],
)
def test_a_folds_own_labels_cannot_change_its_answers(design):
    from dataclasses import replace

    from workbench.model.design.design_json import design_from_record
    from workbench.model.training.training import Training

    problem = problem_of(mixed_frame())
    flipped = replace(
        problem.data, y=np.where(problem.data.fold == 0, 1 - problem.data.y, problem.data.y)
    )
    runs = [
        Training(each, design_from_record(design), Cache()).run()
        for each in (problem, replace(problem, data=flipped))
    ]
    first, second = (run.result.answer.take(slice(40)) for run in runs)
    assert np.array_equal(first.values, second.values) and np.array_equal(
        first.labels, second.labels
    )


def test_near_duplicates_score_chance_once_grouped():
    people = coin_flips(150).assign(person=[f"p{i}" for i in range(150)])
    frame = pd.concat([people.assign(x0=people.x0 + copy / 1000) for copy in range(4)])
    design = block("stacking", *MEMORISERS)
    assert train(frame, design, roles={"person": "ignored"}).result.scores["accuracy"] > 0.95
    assert train(frame, design, group="person").result.scores["accuracy"] == pytest.approx(
        0.5, abs=0.09
    )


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

    def visit(split, test, allowed, depth):
        rows = data.training_rows(split)
        assert len(rows) and not set(rows) & set(test) and set(rows) | set(test) <= allowed
        assert set(test) <= set(data.answered_rows(split))
        assert data.groups is None or not set(data.groups[rows]) & set(data.groups[test])
        assert data.times is None or data.times[rows].max() < data.times[test].min()
        for inner, held in data.inner(split) if depth else ():
            visit(inner, held, set(rows), depth - 1)

    for fold in data.scored_folds:
        visit(data.outer(fold), data.rows_of(fold), set(data.training_rows(ALL_ROWS)), 2)


def test_the_final_test_rows_are_used_for_nothing_else():
    run = train(mixed_frame(), VOTE, hide_test=True)
    hidden = run.problem.data.rows_of(HIDDEN)
    assert len(hidden) == 40 and not set(hidden) & {
        *run.rows,
        *next(iter(run.histories.values())).rows,
    }
    assert (
        run.test_scores() == score(run.test_answer, run.problem.data.y[hidden], 1)
        and run.test_scores()["auc"] > 0.8
    )
