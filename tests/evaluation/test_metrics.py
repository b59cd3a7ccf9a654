import numpy as np
import pytest
from sklearn import metrics as theirs

from tests.features.examples import documented_code
from tests.making import LINEAR, mixed_frame, train
from workbench.evaluation import metrics
from workbench.evaluation.metrics import METRICS, metrics_for, score, shown_metrics
from workbench.model.training.verdict import Standing, judge
from workbench.runtime.answer import ABSTAIN, Answer, from_probabilities

COLUMNS = {
    0: ["r2", "rmse", "mae"],
    2: ["auc", "accuracy", "recall", "precision", "f1", "balanced_accuracy", "log_loss", "brier"],
    5: ["accuracy", "balanced_accuracy", "f1", "auc", "log_loss", "brier"],
}


def random_case(n_classes):
    """An answer and the truth. Probabilities come from small counts, so that many are tied."""
    random = np.random.default_rng(0)
    if not n_classes:
        return Answer(random.normal(size=(50, 1))), random.normal(size=50)
    counts = random.integers(1, 5, size=(400, n_classes))
    probabilities = counts / counts.sum(axis=1, keepdims=True)
    return from_probabilities(probabilities), random.integers(0, n_classes, 400)


def scores_for_any_classes(answer, y):
    return {
        "accuracy": theirs.accuracy_score(y, answer.labels),
        "balanced_accuracy": theirs.balanced_accuracy_score(y, answer.labels),
        "log_loss": theirs.log_loss(y, answer.values),
        "brier": theirs.brier_score_loss(y, answer.values),
        "coverage": 1,
    }


@pytest.mark.parametrize("positive", [0, 1])
def test_two_class_scores_are_scikit_learns(positive):
    answer, y = random_case(n_classes=2)
    expected = scores_for_any_classes(answer, y) | {
        "precision": theirs.precision_score(y, answer.labels, pos_label=positive),
        "recall": theirs.recall_score(y, answer.labels, pos_label=positive),
        "f1": theirs.f1_score(y, answer.labels, pos_label=positive),
        "auc": theirs.roc_auc_score(y == positive, answer.values[:, positive]),
    }
    assert score(answer, y, positive) == pytest.approx(expected)


def test_many_class_scores_are_scikit_learns():
    answer, y = random_case(n_classes=5)
    expected = scores_for_any_classes(answer, y) | {
        "f1": theirs.f1_score(y, answer.labels, average="macro"),
        "auc": theirs.roc_auc_score(y, answer.values, multi_class="ovr"),
    }
    assert score(answer, y, positive=0) == pytest.approx(expected)


def test_number_scores_are_scikit_learns():
    answer, y = random_case(n_classes=0)
    expected = {
        "r2": theirs.r2_score(y, answer.predictions),
        "rmse": theirs.root_mean_squared_error(y, answer.predictions),
        "mae": theirs.mean_absolute_error(y, answer.predictions),
    }
    assert score(answer, y, positive=0) == pytest.approx(expected)


@pytest.mark.parametrize("n_classes", COLUMNS)
def test_each_task_has_its_columns_with_the_leading_one_first(n_classes):
    answer, y = random_case(n_classes)
    assert metrics_for(n_classes) == COLUMNS[n_classes]
    assert shown_metrics(score(answer, y, positive=1)) == COLUMNS[n_classes]


def test_abstentions_are_scored_as_coverage_and_accuracy_on_the_rest():
    answer = Answer(np.full((4, 2), 0.5), labels=np.array([0, 1, ABSTAIN, ABSTAIN]))
    scores = score(answer, y=np.array([0, 0, 1, 1]), positive=1)
    assert scores["coverage"] == 0.5
    assert scores["accuracy"] == 0.5
    assert shown_metrics(scores) == [*COLUMNS[2], "coverage"]


@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_row_without_an_answer_was_not_caught(n_classes):
    random = np.random.default_rng(0)
    y = random.integers(0, n_classes, 300)
    labels = random.integers(ABSTAIN, n_classes, 300)
    scores = score(Answer(np.full((300, n_classes), 1 / n_classes), labels), y, positive=1)

    recalls = theirs.recall_score(y, labels, labels=range(n_classes), average=None)
    f1s = theirs.f1_score(y, labels, labels=range(n_classes), average=None)
    assert scores["balanced_accuracy"] == pytest.approx(recalls.mean())
    if n_classes == 2:
        assert scores["recall"] == pytest.approx(recalls[1])
        assert scores["f1"] == pytest.approx(f1s[1])
    else:
        assert scores["f1"] == pytest.approx(f1s.mean())


@pytest.fixture
def documented_metric():
    (code,) = documented_code("Adding a metric").values()
    exec(code, vars(metrics).copy())
    yield "median_error"
    del METRICS["median_error"]


def test_a_metric_added_as_described_is_scored_shown_and_judged(documented_metric):
    run = train(mixed_frame(100, classes=0), LINEAR)
    misses = np.abs(run.result.answer.predictions - run.y).reshape(5, 20)
    assert run.result.by_fold[documented_metric] == pytest.approx(np.median(misses, axis=1))
    assert shown_metrics(run.result.scores) == [*COLUMNS[0], documented_metric]
    assert judge(run, documented_metric).against_baseline.standing is Standing.BETTER
