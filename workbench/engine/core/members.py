"""Fitting, asking and lowering a member, whether it is ours or any scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from workbench.engine.core.base import Model
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample, take
from workbench.engine.core.scope import current, scoped
from workbench.runtime.answer import Answer, Array, from_probabilities, join_answers, per_class
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.constant import ConstantNode, answer_constant
from workbench.runtime.nodes.wrappers import WidenedNode, widen


class Constant(Model):
    """The stand-in for a member whose rows all have one class."""

    def _fit(self, sample: Sample) -> None:
        self.values_ = sample.prior()
        if sample.classes is not None:
            self.classes_ = sample.classes

    def _answer(self, X: Any) -> Answer:
        return answer_constant(self.values_, self._classes is not None, len(X))

    def _to_node(self) -> Node:
        return ConstantNode(values=self.values_, has_classes=self._classes is not None)


def _nested(estimator: Any, name: str) -> dict[str, Any]:
    return {
        key: value
        for key, value in estimator.get_params().items()
        if key.rpartition("__")[2] == name
    }


def reseeded(estimator: Any, seed: int, only_unset: bool = False) -> Any:
    copy, draws = clone(estimator), np.random.default_rng(seed)
    names = [
        key
        for key, value in sorted(_nested(copy, "random_state").items())
        if value is None or not only_unset
    ]
    return copy.set_params(**{name: int(draws.integers(2**31 - 1)) for name in names})


def on_columns(estimator: Any, columns: Sequence[int] | Array) -> Any:
    """A copy whose `categorical_features` count within the given columns."""
    changes = {}
    for key, chosen in _nested(estimator, "categorical_features").items():
        if chosen is not None and np.asarray(chosen).dtype.kind in "iub":
            chosen = np.flatnonzero(chosen) if np.asarray(chosen).dtype == bool else chosen
            changes[key] = np.flatnonzero(np.isin(columns, chosen)).tolist()
    return clone(estimator).set_params(**changes)


def _weight_keyword(estimator: Any) -> str | None:
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{keyword}" if (keyword := _weight_keyword(last)) else None
    takes_weights = has_fit_parameter(estimator, "sample_weight") and getattr(
        estimator, "_takes_weights", True
    )
    return "sample_weight" if takes_weights else None


def weighted_resample(weights: Array, seed: int) -> Array:
    return np.sort(
        np.random.default_rng(seed).choice(len(weights), len(weights), p=weights / weights.sum())
    )


@contextmanager
def on_rows(rows: Array | None, total: int) -> Iterator[None]:
    """Tell inner fits which rows they have. Copies of a row form a group, so no inner fold is tested on its twin."""
    if rows is None:
        yield
        return
    scope = current()
    groups = scope.groups
    if groups is None and (np.diff(rows) == 0).any():
        groups = np.arange(total)
    with scoped(
        rows=rows if scope.rows is None else scope.rows[rows],
        groups=None if groups is None else groups[rows],
        times=None if scope.times is None else scope.times[rows],
    ):
        yield


@contextmanager
def as_member(step: int, watched: bool) -> Iterator[None]:
    scope = current()
    with scoped(path=(*scope.path, step), watched=scope.watched and watched, held_out=None):
        yield


def fit_member(estimator: Any, sample: Sample, rows: Array | None = None, seed: int = 0) -> Any:
    """A fitted copy, on `rows` (sorted) if given. A learner that takes no weights gets a weighted resample."""
    current().stop.check()
    with on_rows(rows, len(sample)):
        sample = sample if rows is None else sample.take(rows)
        keyword = _weight_keyword(estimator)
        if sample.weights is not None and not sample.weights.any():
            sample = replace(sample, weights=None)
        if sample.weights is not None and keyword is None:
            return fit_member(
                estimator, replace(sample, weights=None), weighted_resample(sample.weights, seed)
            )
        lone_class = (
            sample.n_classes and np.count_nonzero(np.bincount(sample.y, sample.weights)) == 1
        )
        if lone_class:
            constant = Constant()
            constant._fit(sample)
            return constant
        extra = {} if sample.weights is None else {str(keyword): sample.weights}
        return clone(estimator).fit(sample.X, sample.labels, **extra)


def _foreign_answer(model: Any, X: Any, reads: str) -> Answer:
    known = model.classes_
    probabilities = model.predict_proba(X) if hasattr(model, "predict_proba") else None
    if reads == "values" and probabilities is not None:
        return from_probabilities(probabilities)
    order = np.argsort(known)
    labels = order[np.searchsorted(known, model.predict(X), sorter=order)].astype(np.int32)
    has_scores = reads == "scores" and hasattr(model, "decision_function")
    scores = per_class(model.decision_function(X)) if has_scores else None
    return Answer(
        np.eye(len(known))[labels] if probabilities is None else probabilities, labels, scores
    )


def _positions(model: Any, classes: Array | None) -> Array | None:
    """Where the member's classes are among the ensemble's, or None if they are the same."""
    if classes is None or np.array_equal(model.classes_, classes):
        return None
    return np.searchsorted(classes, model.classes_)


def answer_of(model: Any, X: Any, classes: Array | None, reads: str = "values") -> Answer:
    """A member's answer, aligned to `classes`. `reads` spares a foreign member the methods that are not needed."""
    current().stop.check()
    if isinstance(model, Model):
        answer = model._answer(
            X if model._members() or isinstance(model, Constant) else model._matrix(X)
        )
    elif classes is None:
        answer = Answer(np.asarray(model.predict(X), dtype=float).reshape(-1, 1))
    else:
        answer = _foreign_answer(model, X, reads)
    positions = _positions(model, classes)
    return (
        answer if positions is None or classes is None else widen(answer, positions, len(classes))
    )


def to_node(model: Model, classes: Array | None) -> Node:
    positions = _positions(model, classes)
    if positions is None or classes is None:
        return model._to_node()
    return WidenedNode(positions=positions, n_classes=len(classes), member=model._to_node())


def out_of_fold(
    jobs: Sequence[tuple[Any, Sample]], folds: Sequence[tuple[Array, Array]], reads: str = "values"
) -> tuple[Array, list[Answer]]:
    """The rows that were held out, in their original order, and each (estimator, sample)'s answer on them."""

    def one(job: tuple[Any, Sample, Array, Array]) -> Answer:
        estimator, sample, train, test = job
        with scoped(watched=False, held_out=None, listener=lambda *_: None):
            return answer_of(
                fit_member(estimator, sample, train), take(sample.X, test), sample.classes, reads
            )

    answers = map_parallel(one, [(*job, *fold) for job in jobs for fold in folds])
    rows = np.concatenate([test for _, test in folds])
    order = np.argsort(rows)
    return rows[order], [
        join_answers(answers[at : at + len(folds)]).take(order)
        for at in range(0, len(answers), len(folds))
    ]
