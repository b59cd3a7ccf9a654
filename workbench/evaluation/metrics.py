"""Scores from an Answer. A new metric is one function and one entry in METRICS.

The tests hold them to scikit-learn's, whose input checks alone are too slow for a slider.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial

from workbench.evaluation import metric_formulas as formulas
from workbench.evaluation.metric_spec import Domain, Metric, Task
from workbench.evaluation.tally import Tally
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import listed

Scores = dict[str, float]
PINBALL = re.compile(r"pinball_([0-9]{1,2}(?:\.[0-9]+)?)")  # with its quantile, in percent


class _Metrics(dict[str, Metric]):
    """Pinball losses are not listed, since each quantile has its own."""

    def __missing__(self, name: str) -> Metric:
        quantile = quantile_of(name)
        if quantile is None:
            raise KeyError(name)
        share = f"{100 * quantile:g}%"
        return Metric(
            title=f"Pinball loss ({share})",
            abbreviation=f"Pinball {share}",
            help=f"Least when {share} of the actual values lie below their prediction. "
            "Lower is better.",
            compute=partial(formulas.pinball_loss, quantile=quantile),
            perfect=0.0,
            tasks={Task.NUMBERS: 0},
            higher_is_better=False,
            in_target_units=True,
            quantile=quantile,
        )


def pinball_name(quantile: float) -> str:
    return f"pinball_{100 * quantile:.10f}".rstrip("0").rstrip(".")


def quantile_of(name: str | None) -> float | None:
    """None unless it names a pinball loss."""
    match = PINBALL.fullmatch(name or "")
    if match is None or float(match[1]) == 0:
        return None
    return float(match[1]) / 100


def is_metric(name: str) -> bool:
    return name in METRICS or quantile_of(name) is not None


def why_undefined(name: str, titles: Iterable[str]) -> str:
    """`titles` are those of the models."""
    return (
        f"{METRICS[name].title} is undefined for {listed(list(titles), quote='')}: some "
        "predictions are zero or less. Gradient boosting with a Poisson, gamma or Tweedie loss "
        "stays above zero."
    )


def scored_metrics(n_classes: int, y: Array, quantile: float | None = None) -> list[str]:
    """Every metric that suits the task and this target, in the order of METRICS."""
    task = Task.of(n_classes)
    lowest = 0.0 if n_classes else float(y.min())
    names = [
        name
        for name, metric in METRICS.items()
        if task in metric.tasks and metric.domain.holds(lowest)
    ]
    return names if quantile is None else [*names, pinball_name(quantile)]


def score(
    answer: Answer,
    y: Array,
    positive: int,
    weights: Array | None = None,
    *,
    names: Iterable[str] | None = None,
) -> Scores:
    """Without `names`, every metric that suits these rows."""
    tally = Tally(answer, y, positive, weights)
    if names is None:
        names = scored_metrics(tally.n_classes, y)
    return {name: float(METRICS[name].compute(tally)) for name in names}


METRICS = _Metrics(
    accuracy=Metric(
        title="Accuracy",
        help="The share of answered rows that got the right label.",
        compute=formulas.accuracy,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 2, Task.MANY_CLASSES: 1},
        widest_difference=1.0,
        skips_unanswered=True,
    ),
    balanced_accuracy=Metric(
        title="Balanced accuracy",
        help="Accuracy with every class counting equally, however rare it is.",
        compute=formulas.balanced_accuracy,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 6, Task.MANY_CLASSES: 2},
        widest_difference=1.0,
    ),
    log_loss=Metric(
        title="Log loss",
        help="How surprised the model is by the truth. Lower is better; "
        "confident mistakes cost most.",
        compute=formulas.log_loss,
        perfect=0.0,
        tasks={Task.TWO_CLASSES: 7, Task.MANY_CLASSES: 5},
        higher_is_better=False,
    ),
    coverage=Metric(
        title="Coverage",
        help="The share of rows that got an answer at all.",
        compute=formulas.coverage,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 9, Task.MANY_CLASSES: 7},
        widest_difference=1.0,
        shown_only_below=1.0,
    ),
    auc=Metric(
        title="AUC",
        help="The chance that a positive row is ranked above a negative one. "
        "0.5 is guessing, 1 is perfect.",
        compute=formulas.auc,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 1, Task.MANY_CLASSES: 4},
        widest_difference=1.0,
        keeps_capitals=True,
    ),
    recall=Metric(
        title="Recall",
        help="Of the rows that really are positive, the share that was caught.",
        compute=formulas.recall,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 3},
        widest_difference=1.0,
    ),
    precision=Metric(
        title="Precision",
        help="Of the rows that were called positive, the share that really is.",
        compute=formulas.precision,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 4},
        widest_difference=1.0,
    ),
    f1=Metric(
        title="F1",
        help="Recall and precision in one number. With many classes, the mean over classes.",
        compute=formulas.f1,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 5, Task.MANY_CLASSES: 3},
        widest_difference=1.0,
        keeps_capitals=True,
    ),
    brier=Metric(
        title="Brier score",
        help="The mean squared error of the probabilities. Lower is better.",
        compute=formulas.brier,
        perfect=0.0,
        tasks={Task.TWO_CLASSES: 8, Task.MANY_CLASSES: 6},
        higher_is_better=False,
        widest_difference=2.0,
        keeps_capitals=True,
    ),
    r2=Metric(
        title="R²",
        help="The share of the target's variation that is explained. "
        "0 is as good as its mean, 1 is perfect.",
        compute=formulas.r2,
        perfect=1.0,
        tasks={Task.NUMBERS: 1},
        keeps_capitals=True,
    ),
    rmse=Metric(
        title="RMSE",
        help="The typical error in the target's own units, with large errors counting more.",
        compute=formulas.rmse,
        perfect=0.0,
        tasks={Task.NUMBERS: 2},
        higher_is_better=False,
        in_target_units=True,
        keeps_capitals=True,
    ),
    mae=Metric(
        title="MAE",
        help="The average error in the target's own units.",
        compute=formulas.mae,
        perfect=0.0,
        tasks={Task.NUMBERS: 3},
        higher_is_better=False,
        in_target_units=True,
        keeps_capitals=True,
    ),
    mape=Metric(
        title="Percentage error",
        abbreviation="MAPE",
        help="The average error as a share of the row's actual value (MAPE). "
        "Small values weigh most, so it favours low predictions.",
        compute=formulas.mape,
        perfect=0.0,
        tasks={Task.NUMBERS: 11},
        higher_is_better=False,
        domain=Domain.ABOVE_ZERO,
        is_extra=True,
        is_percentage=True,
    ),
    wape=Metric(
        title="Pooled percentage error",
        abbreviation="WAPE",
        help="All errors added up, as a share of all actual values added up (WAPE). "
        "A percentage error that copes with zeros.",
        compute=formulas.wape,
        perfect=0.0,
        tasks={Task.NUMBERS: 12},
        higher_is_better=False,
        domain=Domain.NOT_NEGATIVE,
        is_extra=True,
        is_percentage=True,
    ),
    poisson_deviance=Metric(
        title="Poisson deviance",
        abbreviation="Poisson",
        help="The error for counts: a miss costs more where few were expected. Lower is better.",
        compute=formulas.poisson_deviance,
        perfect=0.0,
        tasks={Task.NUMBERS: 13},
        higher_is_better=False,
        domain=Domain.NOT_NEGATIVE,
        is_extra=True,
        in_target_units=True,
        keeps_capitals=True,
    ),
    gamma_deviance=Metric(
        title="Gamma deviance",
        abbreviation="Gamma",
        help="The error for positive amounts: a miss by a tenth costs the same at any size. "
        "Lower is better.",
        compute=formulas.gamma_deviance,
        perfect=0.0,
        tasks={Task.NUMBERS: 14},
        higher_is_better=False,
        domain=Domain.ABOVE_ZERO,
        is_extra=True,
        in_target_units=True,
    ),
    tweedie_deviance=Metric(
        title="Tweedie deviance (power 1.5)",
        abbreviation="Tweedie 1.5",
        help="The error for amounts that are often zero, such as claims. Lower is better.",
        compute=formulas.tweedie_deviance,
        perfect=0.0,
        tasks={Task.NUMBERS: 15},
        higher_is_better=False,
        domain=Domain.NOT_NEGATIVE,
        is_extra=True,
        in_target_units=True,
        keeps_capitals=True,
    ),
)
