"""Fitting a member, asking it and making it a node, be it ours or any scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from workbench.engine.core.base import SEED_LIMIT, Model
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.protocols import Inputs, Member, params_named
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

    def _answer(self, X: Inputs) -> Answer:
        return answer_constant(self.values_, has_classes=self._classes is not None, rows=len(X))

    def _to_node(self) -> Node:
        return ConstantNode(values=self.values_, has_classes=self._classes is not None)


def reseeded(estimator: Member, seed: int, *, only_unset: bool = False) -> Member:
    """A copy in which each `random_state`, at any depth, has a seed of its own."""
    copy = clone(estimator)
    random = np.random.default_rng(seed)
    seeds = {}
    for key, value in sorted(params_named(copy, "random_state").items()):
        if value is None or not only_unset:
            seeds[key] = int(random.integers(SEED_LIMIT))
    return copy.set_params(**seeds)


def on_columns(estimator: Member, columns: Sequence[int] | Array) -> Member:
    """A copy whose `categorical_features` count within the given columns."""
    changes = {}
    for key, listed in params_named(estimator, "categorical_features").items():
        categorical = np.asarray(listed)
        if categorical.dtype == bool:
            categorical = np.flatnonzero(categorical)
        if categorical.dtype.kind in "iu":  # names need no change
            changes[key] = np.flatnonzero(np.isin(columns, categorical)).tolist()
    return clone(estimator).set_params(**changes)


def _weight_keyword(estimator: Member) -> str | None:
    """The argument of `fit` that takes row weights, if there is one."""
    if isinstance(estimator, Pipeline):
        name, last_step = estimator.steps[-1]
        keyword = _weight_keyword(last_step)
        return None if keyword is None else f"{name}__{keyword}"
    if has_fit_parameter(estimator, "sample_weight") and getattr(estimator, "_takes_weights", True):
        return "sample_weight"
    return None


def weighted_resample(weights: Array, seed: int) -> Array:
    """As many rows as there are weights, drawn in proportion to them, and sorted."""
    n_rows = len(weights)
    rows = np.random.default_rng(seed).choice(n_rows, n_rows, p=weights / weights.sum())
    return np.sort(rows)


@contextmanager
def on_rows(rows: Array | None, total: int) -> Iterator[None]:
    """Tell inner fits which of `total` rows they have.

    The copies of a row form a group, so that no inner fold is tested on a twin of its own rows.
    """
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
def as_member(step: int, *, watched: bool) -> Iterator[None]:
    """Have what happens inside reported as the member's at that position."""
    scope = current()
    with scoped(path=(*scope.path, step), watched=scope.watched and watched, held_out=None):
        yield


def _has_one_class(sample: Sample) -> bool:
    if not sample.n_classes:
        return False
    return np.count_nonzero(np.bincount(sample.y, sample.weights)) == 1


def fit_member(
    estimator: Member, sample: Sample, rows: Array | None = None, seed: int = 0
) -> Member:
    """A fitted copy, on the sorted `rows` if given.

    A learner that takes no weights gets a weighted resample, which is what `seed` is for.
    """
    current().stop.check()
    with on_rows(rows, len(sample)):
        if rows is not None:
            sample = sample.take(rows)
        if sample.weights is not None and not sample.weights.any():
            sample = replace(sample, weights=None)

        fit_params = {}
        if sample.weights is not None:
            keyword = _weight_keyword(estimator)
            if keyword is None:
                resample = weighted_resample(sample.weights, seed)
                return fit_member(estimator, replace(sample, weights=None), resample)
            fit_params[keyword] = sample.weights

        if _has_one_class(sample):
            constant = Constant()
            constant._fit(sample)
            return constant
        return clone(estimator).fit(sample.X, sample.labels, **fit_params)


def _foreign_classifiers_answer(model: Any, X: Inputs, reads: str) -> Answer:
    """`model` may or may not have `predict_proba` and `decision_function`."""
    probabilities = model.predict_proba(X) if hasattr(model, "predict_proba") else None
    if reads == "values" and probabilities is not None:
        return from_probabilities(probabilities)

    order = np.argsort(model.classes_)
    ranks = np.searchsorted(model.classes_, model.predict(X), sorter=order)
    labels = order[ranks].astype(np.int32)
    if probabilities is None:
        probabilities = np.eye(len(model.classes_))[labels]
    scores = None
    if reads == "scores" and hasattr(model, "decision_function"):
        scores = per_class(model.decision_function(X))
    return Answer(values=probabilities, labels=labels, scores=scores)


def _own_answer(model: Model, X: Inputs) -> Answer:
    if model._members() or isinstance(model, Constant):
        return model._answer(X)
    return model._answer(model._matrix(X))


def _class_positions(classifier: Any, classes: Array) -> Array | None:
    """Where a member's classes are among the ensemble's, or None if they are the same."""
    if np.array_equal(classifier.classes_, classes):
        return None
    return np.searchsorted(classes, classifier.classes_)


def answer_of(model: Member, X: Inputs, classes: Array | None, reads: str = "values") -> Answer:
    """A fitted member's answer, aligned to `classes`.

    `reads` is "values", "labels" or "scores". It spares a foreign member the calls not needed.
    """
    current().stop.check()
    if isinstance(model, Model):
        answer = _own_answer(model, X)
    elif classes is None:
        answer = Answer(np.asarray(model.predict(X), dtype=float).reshape(-1, 1))
    else:
        answer = _foreign_classifiers_answer(model, X, reads)
    if classes is None:
        return answer
    positions = _class_positions(model, classes)
    return answer if positions is None else widen(answer, positions, len(classes))


def to_node(model: Member, classes: Array | None) -> Node:
    """A fitted member as a node, aligned to `classes`."""
    if not isinstance(model, Model):
        raise TypeError(f"{type(model).__name__} is not of this package, and so has no node.")
    node = model._to_node()
    if classes is None:
        return node
    positions = _class_positions(model, classes)
    if positions is None:
        return node
    return WidenedNode(positions=positions, n_classes=len(classes), member=node)


class _FoldFit(NamedTuple):
    estimator: Member
    sample: Sample
    training_rows: Array
    held_out_rows: Array


def out_of_fold(
    jobs: Sequence[tuple[Member, Sample]],
    folds: Sequence[tuple[Array, Array]],
    reads: str = "values",
) -> tuple[Array, list[Answer]]:
    """The rows that were held out, in their original order, and each job's answer on them."""

    def held_out_answer(fit: _FoldFit) -> Answer:
        with scoped(watched=False, held_out=None, listener=lambda *_: None):
            model = fit_member(fit.estimator, fit.sample, fit.training_rows)
            X = take(fit.sample.X, fit.held_out_rows)
            return answer_of(model, X, fit.sample.classes, reads)

    fits = [
        _FoldFit(estimator, sample, training_rows, held_out_rows)
        for estimator, sample in jobs
        for training_rows, held_out_rows in folds
    ]
    by_fit = map_parallel(held_out_answer, fits)

    rows = np.concatenate([held_out_rows for _, held_out_rows in folds])
    order = np.argsort(rows)
    by_job = []
    for first in range(0, len(by_fit), len(folds)):
        joined = join_answers(by_fit[first : first + len(folds)])
        by_job.append(joined.take(order))
    return rows[order], by_job
