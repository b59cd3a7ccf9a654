from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.model.design.design import Decision
from workbench.model.insight.use.threshold import (
    learned_threshold_in_words,
    threshold_curves,
    threshold_outcome,
)


def test_each_point_is_what_that_threshold_would_give(two_classes):
    decision = replace(two_classes.design.decision, miss_cost=5)
    run = two_classes
    curves = threshold_curves(run, decision)
    alarms = run.result.answer.values[:, 1] >= curves.thresholds[:, None]
    is_positive = run.y == 1
    cost = 5 * (~alarms & is_positive).sum(axis=1) + (alarms & ~is_positive).sum(axis=1)
    assert curves.relative_cost == pytest.approx(cost / cost.max())
    for point in np.linspace(0, len(alarms) - 1, 4, dtype=int):
        assert curves.recall[point] == pytest.approx(recall_score(run.y, alarms[point]))
        assert curves.precision[point] == pytest.approx(precision_score(run.y, alarms[point]))


def test_the_counts_follow_a_threshold_that_is_newer_than_the_run(two_classes):
    run = two_classes
    outcome = threshold_outcome(run, Decision(threshold=0.275, miss_cost=5, false_alarm_cost=2))
    expected = confusion_matrix(run.y, run.result.answer.values[:, 1] >= 0.275)
    groups = [outcome.left_alone, outcome.false_alarms, outcome.missed, outcome.caught]
    assert [len(rows) for rows in groups] == expected.ravel().tolist()
    assert outcome.cost == 5 * expected[1, 0] + 2 * expected[0, 1]
    assert set(run.problem.table.column("y").texts(outcome.false_alarms)) == {"no"}


def test_an_unanswered_row_is_never_flagged():
    run = train(mixed_frame(), block("voting", LINEAR, TREE, rule="unanimous"))
    outcome = threshold_outcome(run, Decision(threshold=0))
    assert len(outcome.missed) == ((run.result.answer.labels < 0) & (run.y == 1)).sum() > 0
    most_caught = threshold_curves(run, Decision()).recall.max()
    assert most_caught == pytest.approx(len(outcome.caught) / outcome.positives, abs=0.02)


def test_a_learned_threshold_is_explained():
    run = train(mixed_frame(), LINEAR | {"decision": {"tuned": True, "miss_cost": 4}})
    words = learned_threshold_in_words(run)
    assert f"It learned {run.threshold:.2f}" in words
    assert "pays from a true chance of 0.20" in words
    assert learned_threshold_in_words(train(mixed_frame(), LINEAR)) == ""
