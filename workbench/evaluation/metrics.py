"""Scores from an Answer. A new metric is one function and one entry in METRICS.

The tests hold them to scikit-learn's, whose input checks alone are too slow for a slider.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from workbench.evaluation import metric_formulas as formulas
from workbench.evaluation.figures import show_amount, show_score
from workbench.evaluation.tally import Tally
from workbench.runtime.answer import Answer, Array

Scores = dict[str, float]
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


METRICS = {
    "accuracy": Metric(
        title="Accuracy",
        help="The share of answered rows that got the right label.",
        compute=formulas.accuracy,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 2, Task.MANY_CLASSES: 1},
        widest_difference=1.0,
        skips_unanswered=True,
    ),
    "balanced_accuracy": Metric(
        title="Balanced accuracy",
        help="Accuracy with every class counting equally, however rare it is.",
        compute=formulas.balanced_accuracy,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 6, Task.MANY_CLASSES: 2},
        widest_difference=1.0,
    ),
    "log_loss": Metric(
        title="Log loss",
        help="How surprised the model is by the truth. Lower is better; "
        "confident mistakes cost most.",
        compute=formulas.log_loss,
        perfect=0.0,
        tasks={Task.TWO_CLASSES: 7, Task.MANY_CLASSES: 5},
        higher_is_better=False,
    ),
    "coverage": Metric(
        title="Coverage",
        help="The share of rows that got an answer at all.",
        compute=formulas.coverage,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 9, Task.MANY_CLASSES: 7},
        widest_difference=1.0,
        shown_only_below=1.0,
    ),
    "auc": Metric(
        title="AUC",
        help="The chance that a positive row is ranked above a negative one. "
        "0.5 is guessing, 1 is perfect.",
        compute=formulas.auc,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 1, Task.MANY_CLASSES: 4},
        widest_difference=1.0,
        keeps_capitals=True,
    ),
    "recall": Metric(
        title="Recall",
        help="Of the rows that really are positive, the share that was caught.",
        compute=formulas.recall,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 3},
        widest_difference=1.0,
    ),
    "precision": Metric(
        title="Precision",
        help="Of the rows that were called positive, the share that really is.",
        compute=formulas.precision,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 4},
        widest_difference=1.0,
    ),
    "f1": Metric(
        title="F1",
        help="Recall and precision in one number. With many classes, the mean over classes.",
        compute=formulas.f1,
        perfect=1.0,
        tasks={Task.TWO_CLASSES: 5, Task.MANY_CLASSES: 3},
        widest_difference=1.0,
        keeps_capitals=True,
    ),
    "brier": Metric(
        title="Brier score",
        help="The mean squared error of the probabilities. Lower is better.",
        compute=formulas.brier,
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
        compute=formulas.r2,
        perfect=1.0,
        tasks={Task.NUMBERS: 1},
        keeps_capitals=True,
    ),
    "rmse": Metric(
        title="RMSE",
        help="The typical error in the target's own units, with large errors counting more.",
        compute=formulas.rmse,
        perfect=0.0,
        tasks={Task.NUMBERS: 2},
        higher_is_better=False,
        in_target_units=True,
        keeps_capitals=True,
    ),
    "mae": Metric(
        title="MAE",
        help="The average error in the target's own units.",
        compute=formulas.mae,
        perfect=0.0,
        tasks={Task.NUMBERS: 3},
        higher_is_better=False,
        in_target_units=True,
        keeps_capitals=True,
    ),
}
