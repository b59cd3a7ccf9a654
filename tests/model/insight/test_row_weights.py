"""A row of weight 3 counts in every held-out figure as three rows would."""

from dataclasses import replace
from html import escape

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, frame_of, mixed_frame, train
from workbench.evaluation.dataset import HIDDEN
from workbench.evaluation.diagnostics import even_groups, group_means
from workbench.evaluation.results import by_folds, result_of
from workbench.model.design.design import Decision
from workbench.model.insight.explain import importance
from workbench.model.insight.inside.agreement import agreement_of
from workbench.model.insight.results.confusion import confusion_table
from workbench.model.insight.results.curves import class_curves
from workbench.model.insight.use.threshold import threshold_curves, threshold_outcome
from workbench.model.report.report import report_html

COSTLY_MISSES = Decision(threshold=0.3, miss_cost=5)


def weighted_run(classes):
    frame = mixed_frame(150, classes=classes)
    weights = np.random.default_rng(1).integers(1, 6, len(frame))
    return train(frame.assign(w=weights), block("voting", LINEAR, TREE), weight="w")


def with_rows_repeated(run):
    """The same answers, in the same folds, without weights."""
    data = run.problem.data
    copies = data.weights.astype(int)
    rows = np.repeat(np.arange(len(copies)), copies)
    longer = replace(data, X=data.X[rows], y=data.y[rows], fold=data.fold[rows], weights=None)
    held_out = np.repeat(np.arange(len(run.rows)), copies[run.rows])

    def repeated(result):
        answers = by_folds(result.answer.take(held_out), longer, run.folds)
        return result_of(answers, longer, run.folds, run.problem.positive)

    setup = replace(run.problem.setup, weight=None)
    return replace(
        run,
        problem=replace(run.problem, setup=setup, data=longer, rows=run.problem.rows[rows]),
        results={uid: repeated(result) for uid, result in run.results.items()},
        baseline=repeated(run.baseline),
    )


@pytest.fixture(scope="module")
def weighted():
    return weighted_run(classes=2)


@pytest.fixture(scope="module")
def repeated(weighted):
    return with_rows_repeated(weighted)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_scores_of_the_ensemble_its_members_and_the_baseline(classes):
    run = weighted_run(classes)
    for line, expected in zip(run.lines(), with_rows_repeated(run).lines(), strict=True):
        assert line.result.scores == pytest.approx(expected.result.scores)
        for name, by_fold in expected.result.by_fold.items():
            assert line.result.by_fold[name] == pytest.approx(by_fold)


def test_the_confusion_matrix(weighted, repeated):
    confusion = confusion_table(weighted)
    assert confusion.counts == pytest.approx(confusion_table(repeated).counts)
    assert confusion.shares == pytest.approx(confusion_table(repeated).shares)
    assert f"that weigh {confusion.counts[1, 1]:.0f} " in confusion.cell_in_words(1, 1)


@pytest.mark.parametrize("kind", ["roc", "precision"])
def test_the_curves(weighted, repeated, kind):
    curve = class_curves(weighted, kind, positive=1).whole
    expected = class_curves(repeated, kind, positive=1).whole
    assert curve.x == pytest.approx(expected.x)
    assert curve.y == pytest.approx(expected.y)


def test_the_groups_of_a_reliability_diagram():
    random = np.random.default_rng(0)
    probability = random.random(50)
    is_positive = random.random(50) < probability
    copies = np.tile([1, 7], 25)
    weights = copies.astype(float)
    repeated = even_groups(probability.repeat(copies), None, 10)
    expected = group_means(is_positive.repeat(copies), repeated, None)
    found = group_means(is_positive, even_groups(probability, weights, 10), weights)
    assert found == pytest.approx(expected)


def test_what_a_threshold_catches_and_costs(weighted, repeated):
    outcome = threshold_outcome(weighted, COSTLY_MISSES)
    expected = threshold_outcome(repeated, COSTLY_MISSES)
    assert outcome.totals == expected.totals
    assert outcome.cost == expected.cost
    assert threshold_curves(weighted, COSTLY_MISSES).relative_cost == pytest.approx(
        threshold_curves(repeated, COSTLY_MISSES).relative_cost
    )


def test_the_members_agreement(weighted, repeated):
    agreement = agreement_of(weighted)
    expected = agreement_of(repeated)
    assert agreement.distances == pytest.approx(expected.distances)
    assert agreement.all_right == pytest.approx(expected.all_right)
    assert np.array(agreement.coverage) == pytest.approx(np.array(expected.coverage))


def test_importance_follows_the_heavy_rows_even_in_a_sample(monkeypatch):
    monkeypatch.setattr(importance, "MOST_ROWS", 200)
    X = np.random.default_rng(0).normal(size=(2_000, 2)).round(2)
    is_heavy = np.arange(2_000) % 20 == 0
    frame = frame_of(X, np.where(is_heavy, X[:, 0], X[:, 1]))
    run = train(frame.assign(w=np.where(is_heavy, 1_000, 1)), LINEAR, weight="w")
    first, _ = importance.importances(run, "rmse")
    assert first.name == "x0"
    assert first.loss == pytest.approx(np.sqrt(2) - 0.2, rel=0.25)


def test_the_final_test_is_weighted_and_the_report_says_by_what():
    frame = mixed_frame(100, classes=0).assign(w=np.tile([1, 20], 50))
    run = train(frame, LINEAR, weight="w", hide_test=True)
    hidden = frame.iloc[run.problem.data.rows_of(HIDDEN)]
    misses = np.abs(run.test_answer.predictions - hidden.y)
    assert run.test_scores()["mae"] == pytest.approx(np.average(misses, weights=hidden.w))
    assert escape("5 folds, weighted by 'w'") in report_html(run)
