"""Two models' answers for the same rows: their scores, the difference, and who changed sides."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.data.table import Table
from workbench.evaluation.comparison import Difference, compare
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metric_listing import metric_choices
from workbench.evaluation.metric_spec import Metric, is_undefined
from workbench.evaluation.metrics import METRICS, quantile_of, why_undefined
from workbench.evaluation.results import by_folds, result_of, scored_rows
from workbench.model.insight.runs.changed_rows import ChangedRows, changed_rows
from workbench.model.training.verdict import Standing, standing_of
from workbench.model.training.verdict_wording import show_difference, with_interval
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.reading.levels import NO_LEVEL

FEWEST_PAIRED = 20  # rows
AGAINST = {
    Standing.BETTER: "is better than",
    Standing.UNCLEAR: "is not clearly different from",
    Standing.WORSE: "is worse than",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    """Of comparing a new model with an old one."""

    metric: Metric
    old_score: float
    new_score: float
    verdict: str
    standing: Standing | None = None  # the new model's; None if they cannot be paired
    difference: Difference | None = None  # new less old
    notes: list[str] = field(default_factory=list)
    changed: ChangedRows | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Pair:
    """The answers are for the scored folds of `data`, fold after fold, and in its classes."""

    old_name: str
    new_name: str
    old: Answer
    new: Answer
    data: Dataset
    class_names: list[str]
    positive: int
    table: Table
    table_rows: Array  # of the answers
    target: str
    made: Collection[str] = ()  # the columns that steps made

    def outcome(self, leading: str, notes: Sequence[str]) -> Outcome:
        data = self.data
        folds = data.scored_folds
        quantile = None if data.n_classes else quantile_of(leading)
        old, new = (
            result_of(by_folds(answer, data, folds), data, folds, self.positive, quantile=quantile)
            for answer in (self.old, self.new)
        )
        name = leading if leading in new.scores else metric_choices(new.scores)[0]
        difference = compare(new, old, name, data=data, folds=folds, positive=self.positive)
        metric = METRICS[name]
        standing = standing_of(difference, name)
        scores = {self.old_name: old.scores[name], self.new_name: new.scores[name]}
        if undefined := [model for model, score in scores.items() if is_undefined(score)]:
            verdict = why_undefined(name, undefined)
        else:
            verdict = (
                f"{self.new_name} {AGAINST[standing]} {self.old_name}: {metric.title_in_sentence} "
                f"{metric.show(new.scores[name])} against {metric.show(old.scores[name])}. "
                f"{_in_words(difference, metric)}"
            )
        changed = changed_rows(
            self.old.predictions,
            self.new.predictions,
            y=data.y[scored_rows(data, folds)],
            class_names=self.class_names,
            table=self.table,
            table_rows=self.table_rows,
            target=self.target,
            made=self.made,
        )
        return Outcome(
            metric=metric,
            old_score=old.scores[name],
            new_score=new.scores[name],
            verdict=verdict,
            standing=standing,
            difference=difference,
            notes=list(notes),
            changed=changed,
        )


def all_classes(old: Sequence[str], new: Sequence[str], places: Array) -> tuple[list[str], Array]:
    """The new model's and then those that only the old one has, and where each old one is.

    `places` has each old class's position among the new, or NO_LEVEL.
    """
    only_old = np.flatnonzero(places == NO_LEVEL)
    places = places.copy()
    places[only_old] = len(new) + np.arange(len(only_old))
    return [*new, *(old[position] for position in only_old.tolist())], places


def in_classes(answer: Answer, n_classes: int, places: Array | None = None) -> Answer:
    """With its own classes at `places`, or else first. A number is left as it is."""
    if answer.labels is None:
        return answer
    if places is None:
        places = np.arange(answer.values.shape[1])
    values = np.zeros((len(answer.values), n_classes))
    for own, place in enumerate(places):
        values[:, place] += answer.values[:, own]
    return Answer(values, np.where(answer.labels == ABSTAIN, ABSTAIN, places[answer.labels]))


def _in_words(difference: Difference, metric: Metric) -> str:
    text = f"The difference is {show_difference(difference.mean, difference, metric)}"
    return f"{with_interval(text, difference, metric)}."
