import numpy as np
import pytest
from sklearn import metrics as theirs

from tests.features.examples import documented_code
from tests.making import LINEAR, mixed_frame, train
from workbench.evaluation import metrics
from workbench.evaluation.metric_listing import metrics_for, shown_metrics
from workbench.evaluation.metrics import METRICS, pinball_name, score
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


@pytest.fixture(params=["unweighted", "weighted"])
def weights_for(request):
    """The weights add up to less than 1, so that no total may be taken for a count."""
    if request.param == "unweighted":
        return lambda y: None
    return lambda y: np.random.default_rng(1).lognormal(size=len(y)) / 10_000


def scores_for_any_classes(answer, y, weighted):
    return {
        "accuracy": theirs.accuracy_score(y, answer.labels, **weighted),
        "balanced_accuracy": theirs.balanced_accuracy_score(y, answer.labels, **weighted),
        "log_loss": theirs.log_loss(y, answer.values, **weighted),
        "brier": theirs.brier_score_loss(y, answer.values, **weighted),
        "coverage": 1,
    }


@pytest.mark.parametrize("positive", [0, 1])
def test_two_class_scores_are_scikit_learns(positive, weights_for):
    answer, y = random_case(n_classes=2)
    weighted = {"sample_weight": weights_for(y)}
    expected = scores_for_any_classes(answer, y, weighted) | {
        "precision": theirs.precision_score(y, answer.labels, pos_label=positive, **weighted),
        "recall": theirs.recall_score(y, answer.labels, pos_label=positive, **weighted),
        "f1": theirs.f1_score(y, answer.labels, pos_label=positive, **weighted),
        "auc": theirs.roc_auc_score(y == positive, answer.values[:, positive], **weighted),
    }
    scores = score(answer, y, positive, weights_for(y))
    assert scores == pytest.approx(expected)
    assert "coverage" not in shown_metrics(scores)


def test_many_class_scores_are_scikit_learns(weights_for):
    answer, y = random_case(n_classes=5)
    weighted = {"sample_weight": weights_for(y)}
    expected = scores_for_any_classes(answer, y, weighted) | {
        "f1": theirs.f1_score(y, answer.labels, average="macro", **weighted),
        "auc": theirs.roc_auc_score(y, answer.values, multi_class="ovr", **weighted),
    }
    assert score(answer, y, 0, weights_for(y)) == pytest.approx(expected)


def their_number_scores(y, predictions, weights):
    """Those that scikit-learn can work out for this target."""
    arguments = {"y_true": y, "y_pred": predictions, "sample_weight": weights}
    scores = {
        "r2": theirs.r2_score(**arguments),
        "rmse": theirs.root_mean_squared_error(**arguments),
        "mae": theirs.mean_absolute_error(**arguments),
    }
    if y.min() >= 0:
        scores["wape"] = scores["mae"] / np.average(y, weights=weights)
        scores["poisson_deviance"] = theirs.mean_poisson_deviance(**arguments)
        scores["tweedie_deviance"] = theirs.mean_tweedie_deviance(**arguments, power=1.5)
    if y.min() > 0:
        scores["mape"] = theirs.mean_absolute_percentage_error(**arguments)
        scores["gamma_deviance"] = theirs.mean_gamma_deviance(**arguments)
    return scores


@pytest.mark.parametrize("lowest", [-1, 0, 0.5])
def test_number_scores_are_scikit_learns_and_only_those_that_the_target_allows(lowest, weights_for):
    random = np.random.default_rng(0)
    y = random.poisson(1.5, size=50) + float(lowest)
    predictions = random.lognormal(size=50)
    scores = score(Answer(predictions[:, None]), y, 0, weights_for(y))
    assert scores == pytest.approx(their_number_scores(y, predictions, weights_for(y)))


@pytest.mark.parametrize("quantile", [0.005, 0.1, 0.5, 0.975])
def test_pinball_loss_is_scikit_learns(quantile, weights_for):
    answer, y = random_case(n_classes=0)
    name = pinball_name(quantile)
    expected = theirs.mean_pinball_loss(
        y, answer.predictions, alpha=quantile, sample_weight=weights_for(y)
    )
    assert score(answer, y, 0, weights_for(y), names=[name]) == pytest.approx({name: expected})


@pytest.mark.parametrize("name", ["poisson_deviance", "gamma_deviance", "tweedie_deviance"])
@pytest.mark.parametrize("lowest", [0.0, -1.0])
def test_a_deviance_is_undefined_unless_every_prediction_is_above_zero(name, lowest):
    value = score(Answer(np.array([[lowest], [2.0]])), np.array([1.0, 2.0]), positive=0)[name]
    assert value == np.inf
    assert METRICS[name].show(value) == "undefined"


def test_a_percentage_error_is_shown_in_percent():
    assert METRICS["mape"].show(0.1234) == "12.3%"
    assert METRICS["wape"].show(-0.02, signed=True) == "−2.0%"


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
