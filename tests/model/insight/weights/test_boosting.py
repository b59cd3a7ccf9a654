"""Frames, outlines, regions and wording, as a panel asks for them."""

import numpy as np
import pandas as pd
import pytest

from tests.making import ADABOOST, LINEAR, TREE, block, mixed_frame, train
from workbench.engine.trees.walk import answer_compiled
from workbench.model.insight.placing import target_groups
from workbench.model.insight.weights.boosting import boostings_of
from workbench.model.insight.weights.listing import Listed
from workbench.model.insight.weights.regions import GRID


def boosting_and_history(run):
    (boosting,) = boostings_of(run).values()
    (history,) = run.histories.values()
    return boosting, history


def test_a_frame_has_the_engines_weights_and_misses(four_classes):
    boosting, history = boosting_and_history(four_classes)
    data = four_classes.problem.data
    frame = boosting.frame(3)
    misses = [answer_compiled(learner, data.X).labels != data.y for learner in history.learners[:3]]
    assert frame.weight == pytest.approx(history.weights(3) * len(data.y))
    assert np.array_equal(frame.missed, misses[-1])
    assert np.array_equal(frame.times_missed, np.sum(misses, axis=0))
    assert boosting.frame(0).effective_rows == pytest.approx(len(data.y))


def test_the_outline_and_the_paths_agree_with_the_frames(four_classes):
    boosting, _ = boosting_and_history(four_classes)
    problem = four_classes.problem
    frame = boosting.frame(3)
    outline = boosting.outline()
    (path,) = boosting.paths(np.array([10]))
    median = np.quantile(frame.weight, 0.5, method="nearest")
    share = frame.weight[problem.data.y == 1].sum() / frame.weight.sum()
    heat_positions = np.searchsorted(problem.rows, outline.heat_rows)
    assert 10 ** outline.spread.median[3] == pytest.approx(median)
    assert outline.class_shares["b"][3] == pytest.approx(share)
    assert outline.effective_rows[3] == pytest.approx(frame.effective_rows)
    assert outline.heat[3] == pytest.approx(frame.weight[heat_positions])
    assert path.row == problem.rows[10]
    assert 10 ** path.log_weights[3] == pytest.approx(frame.weight[10])


def test_each_filter_lists_its_rows(four_classes):
    boosting, _ = boosting_and_history(four_classes)
    frame = boosting.frame(3)
    selected = np.array([4, 9])

    def listed(row_filter):
        return boosting.listing(
            frame, suspects=None, row_filter=row_filter, selected=selected
        ).listed

    assert listed(Listed.ALL) is None
    assert listed(Listed.SELECTED).tolist() == [4, 9]
    assert listed(Listed.WRONG).tolist() == []
    assert np.array_equal(listed(Listed.MISSED), np.flatnonzero(frame.missed))
    assert np.array_equal(listed(0), np.flatnonzero(four_classes.problem.data.y == 0))


@pytest.mark.parametrize("classes", [0, 3])
def test_the_last_regions_are_the_final_models_answers(classes):
    run = train(mixed_frame(classes=classes)[["a", "b", "y"]], ADABOOST, folds=2)
    boosting, _ = boosting_and_history(run)
    assert boosting.is_planar
    regions = boosting.regions()
    left, bottom, width, height = regions.area
    middles = (np.arange(GRID) + 0.5) / GRID
    points = [(left + width * across, bottom + height * up) for across in middles for up in middles]
    answers = answer_compiled(run.model, np.array(points)).predictions
    groups = regions.groups_at(boosting.round_count, whole_ensemble=True)
    assert np.array_equal(groups.ravel(), target_groups(run.problem.data, answers))


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(
    "design",
    [
        block("voting", LINEAR, block("stacking", ADABOOST, LINEAR)),
        block("bagging", ADABOOST, n_estimators=2, max_features=0.5),
        block("stacking", LINEAR, TREE, final=ADABOOST),
        block("experts", ADABOOST, LINEAR, specialise=True, max_iter=1),
    ],
)
def test_a_nested_adaboost_has_weights_too(design, classes):
    run = train(mixed_frame(120, classes), design, folds=2)
    boosting, history = boosting_and_history(run)
    (uid,) = boostings_of(run)
    assert run.design.find(uid).kind == "adaboost"
    frame = boosting.frame(len(history))
    assert frame.weight.shape == (120,)
    assert frame.weight.sum() == pytest.approx(len(history.y))
    assert len(boosting.outline().spread.median) == len(history) + 1


def test_the_worked_round():
    columns = {"age": np.arange(10) * 2, "z": [0] * 9 + [0.5], "y": list("aaabbbbaaa")}
    run = train(pd.DataFrame(columns), block("adaboost", n_estimators=1))
    boosting, _ = boosting_and_history(run)
    assert (
        boosting.frame(1).words == "age ≤ 5 → a, else b  ·  error 0.300  ·  say in the vote 0.847"
    )
    update = boosting.update_in_words(rounds=1, row=8)
    assert update.startswith("Row 9, missed")
    assert "1 × exp(0.847) ÷ 1.400" in update
    assert update.endswith("= 1.67")
    groups = boosting.regions().groups_at(1, whole_ensemble=True)
    assert groups[[0, -1], 0].tolist() == [0, 1]
