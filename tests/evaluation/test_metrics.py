import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from tests.making import LINEAR, VOTE, block, coin_flips, mixed_frame, train
from workbench.evaluation.comparison import compare
from workbench.evaluation.metrics import score
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.answer import Answer, from_probabilities


@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (5, 0)])
def test_class_scores_are_scikit_learns(classes, positive):
    draws = np.random.default_rng(0)
    counts, y = draws.integers(1, 5, size=(400, classes)), draws.integers(0, classes, 400)
    answer = from_probabilities(p := counts / counts.sum(axis=1, keepdims=True))
    expected = {
        "accuracy": metrics.accuracy_score(y, answer.labels),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, answer.labels),
        "log_loss": metrics.log_loss(y, p),
        "brier": metrics.brier_score_loss(y, p),
        "coverage": 1,
    }
    if classes == 2:
        found = metrics.precision_recall_fscore_support(
            y, answer.labels, pos_label=positive, average="binary"
        )
        expected |= {
            "precision": found[0],
            "recall": found[1],
            "f1": found[2],
            "auc": metrics.roc_auc_score(y == positive, p[:, positive]),
        }
    else:
        expected |= {
            "f1": metrics.f1_score(y, answer.labels, average="macro"),
            "auc": metrics.roc_auc_score(y, p, multi_class="ovr"),
        }
    assert score(answer, y, positive) == pytest.approx(expected)


def test_number_scores_are_scikit_learns():
    y, said = np.random.default_rng(0).normal(size=(2, 50))
    expected = {
        "r2": metrics.r2_score(y, said),
        "rmse": metrics.root_mean_squared_error(y, said),
        "mae": metrics.mean_absolute_error(y, said),
    }
    assert score(Answer(said[:, None]), y, 0) == pytest.approx(expected)


def test_abstentions_are_scored_as_coverage_and_accuracy_on_the_rest():
    scores = score(
        Answer(np.full((4, 2), 0.5), np.array([0, 1, -1, -1])), np.array([0, 0, 1, 1]), 1
    )
    assert (scores["coverage"], scores["accuracy"]) == (0.5, 0.5)


def test_the_interval_allows_for_overlapping_folds():
    run = train(mixed_frame(), VOTE)
    member = run.results[run.members[0].uid]
    differences = run.result.by_fold["auc"] - member.by_fold["auc"]
    found = compare(run.result, member, "auc", data=run.problem.data, folds=run.folds, positive=1)
    assert found.high - found.mean == pytest.approx(
        stats.t.ppf(0.975, 4) * differences.std(ddof=1) * (1 / 5 + 1 / 4) ** 0.5
    )


@pytest.mark.parametrize("folds", [1, 5])
def test_verdicts(folds):
    spoiled = train(
        mixed_frame(400, 0), block("voting", LINEAR, block("linear", alpha=1e6)), folds=folds
    )
    assert verdict_in_words(judge(spoiled, "rmse")).startswith(
        "Worse than its best member (Ridge regression): +"
    )
    assert "Clearly ahead of always answering the mean" in verdict_in_words(judge(spoiled, "rmse"))
    assert verdict_in_words(judge(train(coin_flips(), LINEAR, folds=folds), "auc")).startswith(
        "Not clearly ahead"
    )


@pytest.mark.parametrize("classes", [2, 4])
def test_a_row_without_an_answer_was_not_caught(classes):
    draws = np.random.default_rng(0)
    y = draws.integers(0, classes, 300)
    labels = draws.integers(-1, classes, 300)
    scores = score(Answer(np.full((300, classes), 1 / classes), labels), y, 1)
    recalls = metrics.recall_score(y, labels, labels=range(classes), average=None)
    f1s = metrics.f1_score(y, labels, labels=range(classes), average=None)
    assert scores["balanced_accuracy"] == pytest.approx(recalls.mean())
    assert scores["f1"] == pytest.approx(f1s[1] if classes == 2 else f1s.mean())
    if classes == 2:
        assert scores["recall"] == pytest.approx(np.mean(labels[y == 1] == 1))


@pytest.mark.parametrize("setup", [{"folds": 3}, {"folds": 5}, {"hide_test": True}, {"time": "x0"}])
def test_the_baseline_always_gives_the_answer_that_it_is_named_for(setup):
    run = train(coin_flips(202), LINEAR, **setup)
    (label,) = set(run.baseline.answer.labels.tolist())
    assert f"“{run.problem.class_names[label]}”" in run.baseline_title()
    assert run.baseline.scores["recall"] == (label == run.problem.positive)
