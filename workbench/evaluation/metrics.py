"""Scores from an Answer. A new metric is one function and one entry in METRICS.

The tests hold them to scikit-learn's, whose input checks alone are too slow for a slider.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from workbench.evaluation.figures import show_amount, show_score
from workbench.runtime.answer import ABSTAIN, Answer, Array

Scores = dict[str, float]
LEAST_PROBABILITY = 1e-15
SEEN_ROWS = "If the model was trained on these rows, that flatters it."


class Task(Enum):
    MANY_CLASSES = auto()
    TWO_CLASSES = auto()
    NUMBERS = auto()

    @classmethod
    def of(cls, n_classes: int) -> Task:
        if not n_classes:
            return cls.NUMBERS
        return cls.TWO_CLASSES if n_classes == 2 else cls.MANY_CLASSES


@dataclass(frozen=True, eq=False)
class Tally:
    """An answer beside the truth. What several metrics need is worked out once, on first use."""

    answer: Answer
    y: Array
    positive: int  # the position of the positive class, if there are two

    @property
    def n_classes(self) -> int:
        return 0 if self.answer.labels is None else self.answer.values.shape[1]

    @cached_property
    def errors(self) -> Array:
        """For numbers: each prediction less the truth."""
        return self.answer.predictions - self.y

    @cached_property
    def mean_squared_error(self) -> float:
        return float(np.mean(self.errors**2))

    @cached_property
    def probability_of_truth(self) -> Array:
        return self.answer.values[np.arange(len(self.y)), self.y]

    @cached_property
    def counts(self) -> Array:
        return confusion(self.answer.predictions, self.y, self.n_classes)

    @cached_property
    def hits(self) -> Array:
        """By class: the rows that were rightly given it."""
        return self.counts.diagonal()

    @cached_property
    def actual(self) -> Array:
        """By class: the rows that have it. Those without an answer count, as not caught."""
        return self.counts.sum(axis=1)

    @cached_property
    def called(self) -> Array:
        """By class: the rows that were given it."""
        return self.counts[:, :-1].sum(axis=0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Metric:
    title: str
    help: str
    compute: Callable[[Tally], float]  # NaN where these rows cannot tell
    tasks: Mapping[Task, int]  # those that it suits, each with its place among the columns
    higher_is_better: bool = True
    perfect: float | None = None  # the value that none can beat
    widest_difference: float = np.inf  # between any two of its values
    in_target_units: bool = False
    skips_unanswered: bool = False  # two models' values may then rest on different rows
    shown_only_below: float | None = None  # for a figure that is a warning more than a score
    keeps_capitals: bool = False  # in the middle of a sentence

    @property
    def title_in_sentence(self) -> str:
        return self.title if self.keeps_capitals else self.title.lower()

    @property
    def bounds(self) -> tuple[float, float]:
        """Its lowest and highest possible values."""
        if self.perfect is None:
            return -np.inf, np.inf
        if self.higher_is_better:
            return self.perfect - self.widest_difference, self.perfect
        return self.perfect, self.perfect + self.widest_difference

    def show(self, value: float, signed: bool = False) -> str:
        return show_amount(value, signed) if self.in_target_units else show_score(value, signed)


def score(answer: Answer, y: Array, positive: int) -> Scores:
    """Every metric that suits the task, in the order of METRICS."""
    tally = Tally(answer, y, positive)
    task = Task.of(tally.n_classes)
    return {
        name: float(metric.compute(tally))
        for name, metric in METRICS.items()
        if task in metric.tasks
    }


def metrics_for(n_classes: int) -> list[str]:
    """Those that a model can be judged by, the leading one first."""
    return [name for name in _columns(Task.of(n_classes)) if METRICS[name].shown_only_below is None]


def shown_metrics(scores: Scores) -> list[str]:
    """Those worth a column for these scores."""

    def is_shown(name: str) -> bool:
        limit = METRICS[name].shown_only_below
        return limit is None or scores.get(name, limit) < limit

    return [name for name in _columns(_task_behind(scores)) if is_shown(name)]


def scores_in_words(scores: Scores) -> str:
    return ", ".join(
        f"{METRICS[name].title} {METRICS[name].show(scores[name])}"
        for name in shown_metrics(scores)
    )


def _columns(task: Task) -> list[str]:
    suited = [name for name, metric in METRICS.items() if task in metric.tasks]
    return sorted(suited, key=lambda name: METRICS[name].tasks[task])


def _task_behind(scores: Scores) -> Task:
    """The first with the most of these metrics. Stored scores may lack one that is newer."""
    return max(Task, key=lambda task: len(scores.keys() & _columns(task)))


def confusion(labels: Array, y: Array, n_classes: int) -> Array:
    """Actual × predicted, with one more column for abstentions."""
    width = n_classes + 1
    columns = np.where(labels == ABSTAIN, n_classes, labels)
    counts = np.bincount(y * width + columns, minlength=n_classes * width)
    return counts.reshape(n_classes, width)


def _share(part: Array, whole: Array) -> Array:
    """0 where there is no whole."""
    return part / np.maximum(whole, 1)


def _accuracy(tally: Tally) -> float:
    answered = tally.called.sum()
    return tally.hits.sum() / answered if answered else np.nan


def _balanced_accuracy(tally: Tally) -> float:
    recalls = _share(tally.hits, tally.actual)
    return recalls[tally.actual > 0].mean()


def _log_loss(tally: Tally) -> float:
    return -np.log(np.maximum(tally.probability_of_truth, LEAST_PROBABILITY)).mean()


def _coverage(tally: Tally) -> float:
    return tally.called.sum() / len(tally.y)


def _auc(tally: Tally) -> float:
    """With many classes, the mean of each class against the rest."""
    if tally.n_classes == 2:
        return _auc_of_class(tally, tally.positive)
    present = np.flatnonzero(tally.actual).tolist()
    return float(np.mean([_auc_of_class(tally, position) for position in present]))


def _auc_of_class(tally: Tally, position: int) -> float:
    probability = tally.answer.values[:, position]
    is_positive = tally.y == position
    positives = np.sort(probability[is_positive])  # searching is faster for sorted keys
    negatives = np.sort(probability[~is_positive])
    if not len(positives) or not len(negatives):
        return np.nan
    beaten = np.searchsorted(negatives, positives, side="left").sum()
    beaten_or_tied = np.searchsorted(negatives, positives, side="right").sum()
    return (beaten + beaten_or_tied) / 2 / len(positives) / len(negatives)


def _recall(tally: Tally) -> float:
    positives = tally.actual[tally.positive]
    return tally.hits[tally.positive] / positives if positives else np.nan


def _precision(tally: Tally) -> float:
    return _share(tally.hits, tally.called)[tally.positive]


def _f1(tally: Tally) -> float:
    involved = tally.actual + tally.called
    by_class = _share(2 * tally.hits, involved)
    if tally.n_classes == 2:
        return by_class[tally.positive]
    return by_class[involved > 0].mean()


def _brier(tally: Tally) -> float:
    """The squares are multiplied out, which spares a rows × classes array of targets."""
    values = tally.answer.values
    squares = np.einsum("nk,nk->", values, values)
    over_all_classes = (squares - 2 * tally.probability_of_truth.sum()) / len(values) + 1
    return over_all_classes / 2 if tally.n_classes == 2 else over_all_classes


def _r2(tally: Tally) -> float:
    variance = tally.y.var()
    return 1 - tally.mean_squared_error / float(variance) if variance > 0 else np.nan


def _rmse(tally: Tally) -> float:
    return tally.mean_squared_error**0.5


def _mae(tally: Tally) -> float:
    return np.abs(tally.errors).mean()


METRICS = {
    "accuracy": Metric(
        title="Accuracy",
        help="The share of answered rows that got the right label.",
        compute=_accuracy,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 2, Task.MANY_CLASSES: 1},
        widest_difference=1.0,
        skips_unanswered=True,
    ),
    "balanced_accuracy": Metric(
        title="Balanced accuracy",
        help="Accuracy with every class counting equally, however rare it is.",
        compute=_balanced_accuracy,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 6, Task.MANY_CLASSES: 2},
        widest_difference=1.0,
    ),
    "log_loss": Metric(
        title="Log loss",
        help="How surprised the model is by the truth. Lower is better; "
        "confident mistakes cost most.",
        compute=_log_loss,
        perfect=0.0,
        tasks={Task.TWO_CLASSES: 7, Task.MANY_CLASSES: 5},
        higher_is_better=False,
    ),
    "coverage": Metric(
        title="Coverage",
        help="The share of rows that got an answer at all.",
        compute=_coverage,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 9, Task.MANY_CLASSES: 7},
        widest_difference=1.0,
        shown_only_below=1.0,
    ),
    "auc": Metric(
        title="AUC",
        help="The chance that a positive row is ranked above a negative one. "
        "0.5 is guessing, 1 is perfect.",
        compute=_auc,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 1, Task.MANY_CLASSES: 4},
        widest_difference=1.0,
        keeps_capitals=True,
    ),
    "recall": Metric(
        title="Recall",
        help="Of the rows that really are positive, the share that was caught.",
        compute=_recall,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 3},
        widest_difference=1.0,
    ),
    "precision": Metric(
        title="Precision",
        help="Of the rows that were called positive, the share that really is.",
        compute=_precision,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 4},
        widest_difference=1.0,
    ),
    "f1": Metric(
        title="F1",
        help="Recall and precision in one number. With many classes, the mean over classes.",
        compute=_f1,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 5, Task.MANY_CLASSES: 3},
        widest_difference=1.0,
        keeps_capitals=True,
    ),
    "brier": Metric(
        title="Brier score",
        help="The mean squared error of the probabilities. Lower is better.",
        compute=_brier,
        perfect=0.0,
        tasks={Task.TWO_CLASSES: 8, Task.MANY_CLASSES: 6},
        higher_is_better=False,
        widest_difference=2.0,
        keeps_capitals=True,
    ),
    "r2": Metric(
        title="R²",
        help="The share of the target's variation that is explained. "
        "0 is as good as its mean, 1 is perfect.",
        compute=_r2,
        perfect=1.0,
        tasks={Task.NUMBERS: 1},
        keeps_capitals=True,
    ),
    "rmse": Metric(
        title="RMSE",
        help="The typical error in the target's own units, with large errors counting more.",
        compute=_rmse,
        perfect=0.0,
        tasks={Task.NUMBERS: 2},
        higher_is_better=False,
        in_target_units=True,
        keeps_capitals=True,
    ),
    "mae": Metric(
        title="MAE",
        help="The average error in the target's own units.",
        compute=_mae,
        perfect=0.0,
        tasks={Task.NUMBERS: 3},
        higher_is_better=False,
        in_target_units=True,
        keeps_capitals=True,
    ),
}
