"""Which rows' labels are probably wrong."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator

from workbench.engine.bagging.forest import ExtraTreesClassifier, ExtraTreesRegressor
from workbench.engine.combining.combiners.vote_weights import greedy_mean
from workbench.engine.core.folds import divide
from workbench.engine.core.members import answer_of, fit_member
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.protocols import Member
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import scoped
from workbench.engine.learners.knn import NeighboursClassifier
from workbench.engine.learners.linear import LinearClassifier, LinearRegressor
from workbench.evaluation.dataset import Dataset
from workbench.runtime.answer import Answer, Array, join_answers

# From these numbers of rows on, the judges are made cheaper.
FEWER_FOLDS_ROWS = 5_000
NEIGHBOUR_ROWS = 20_000
FEWER_TREES_ROWS = 100_000
MOST_LEAVES = 2_000
# A judge learns from no more rows than these, since more would hardly change its opinion.
FOREST_ROWS = 100_000
LINEAR_ROWS = 50_000
RARE_SHARE = 0.25  # of an even share of those rows: the least that a class keeps, if it has them
CELLS_AT_ONCE = 1_000_000  # of inputs and answers, so that nothing holds all rows × classes

WEIGHT_SHARE = 0.05  # AdaBoost's own weight alone ranks worse, so it only settles close calls
SIGMAS_PER_MEDIAN_MISS = 1.4826  # of a normal distribution
EVEN_DOUBT_SIGMAS = 2.5  # a miss this large gives a doubt of one half


@dataclass(frozen=True, eq=False)
class Suspects:
    suspicion: Array  # from 0 to 1, for each row of the dataset; 0 where a row was not judged
    likelier: Array  # the class position or number that other rows suggest


class _Judge(NamedTuple):
    estimator: BaseEstimator
    most_rows: int


class _Jury(NamedTuple):
    """The judges of one fold, fitted."""

    models: list[Member]
    sample: Sample  # the whole dataset, as they read it
    parts: list[Array]  # the dataset rows that they have not seen, a few at a time


class _Verdict(NamedTuple):
    rows: Array
    likelier: Array  # a class position, or a number as it was learned
    doubt: Array | None  # None for numbers, whose misses are weighed against each other


def find_suspects(data: Dataset, rows: Array, mean_weight: Array) -> Suspects:
    """Judge `rows`. `mean_weight` is AdaBoost's, for each row of the dataset.

    A row is suspect when models that never saw it are sure of another label, and AdaBoost
    struggled with it.
    """
    likelier = data.y.copy()
    doubt = np.zeros(len(data.y))
    for verdict in _held_out_verdicts(data, rows):
        likelier[verdict.rows] = verdict.likelier
        if verdict.doubt is not None:
            doubt[verdict.rows] = verdict.doubt
    if not data.n_classes:
        doubt[rows] = _doubt_of_numbers(likelier[rows], data, rows)
        likelier[rows] = _in_target_units(likelier[rows], data, rows)

    given = data.sample(rows, with_inputs=False).full_weights
    weights = mean_weight[rows] / given  # what AdaBoost added to the user's
    share_lighter = np.searchsorted(np.sort(weights), weights) / len(rows)
    suspicion = np.zeros(len(data.y))
    suspicion[rows] = (1 - WEIGHT_SHARE) * doubt[rows] + WEIGHT_SHARE * share_lighter
    return Suspects(suspicion=suspicion, likelier=likelier)


def judging_folds(data: Dataset, rows: Array) -> list[tuple[Array, Array]]:
    """Folds within `rows` that keep to the groups or time order, so no twin vouches for a row."""
    strata = data.y[rows] if data.n_classes else np.zeros(len(rows))
    groups = None if data.groups is None else data.groups[rows]
    times = None if data.times is None else data.times[rows]
    n_folds = 10 if len(rows) < FEWER_FOLDS_ROWS else 3
    folds = divide(strata, groups, times, n_folds, data.seed)
    if times is not None and folds:  # the earliest rows have no past, so the later ones judge them
        earliest, _ = folds[0]
        later = np.setdiff1d(np.arange(len(rows)), earliest)
        folds.append((later, earliest))
    return folds


def _judges(data: Dataset, n_rows: int) -> list[_Judge]:
    categorical = data.categorical
    forest: dict[str, Any] = {
        "n_estimators": 100 if n_rows < FEWER_TREES_ROWS else 20,
        "min_samples_leaf": 1 + min(n_rows, FOREST_ROWS) // MOST_LEAVES,
        "categorical_features": categorical,
        "random_state": 0,
    }
    if not data.n_classes:
        return [
            _Judge(ExtraTreesRegressor(**forest), FOREST_ROWS),
            _Judge(LinearRegressor(categorical_features=categorical), LINEAR_ROWS),
        ]
    judges = [
        _Judge(ExtraTreesClassifier(**forest), FOREST_ROWS),
        _Judge(LinearClassifier(C=0.3, categorical_features=categorical), LINEAR_ROWS),
    ]
    if n_rows <= NEIGHBOUR_ROWS:
        neighbours = NeighboursClassifier(n_neighbors=7, categorical_features=categorical)
        judges.append(_Judge(neighbours, NEIGHBOUR_ROWS))
    return judges


def thinned(sample: Sample, rows: Array, most_rows: int) -> Sample:
    """Those rows, or about `most_rows` of them if there are more.

    A rare class keeps more than its share of rows, which weigh less to make up for it.
    """
    if len(rows) <= most_rows:
        return sample.take(rows)
    strata = sample.y[rows] if sample.n_classes else np.zeros(len(rows), dtype=int)
    sizes = np.bincount(strata)
    share = most_rows / len(rows)
    fewest_rows = RARE_SHARE * most_rows / len(sizes)
    chances = np.clip(fewest_rows / np.maximum(sizes, 1), share, 1)[strata]
    is_kept = np.random.default_rng(0).random(len(rows)) < chances
    kept = sample.take(rows[is_kept])
    if chances.max() == share:
        return kept
    return replace(kept, weights=kept.full_weights * share / chances[is_kept])


def _fit_jury(data: Dataset, rows: Array, fold: tuple[Array, Array]) -> _Jury:
    training, held_out = fold
    # Encoders are fitted again, or a label would vouch for itself through its category.
    sample = data.encoded_by(rows[training]).sample(np.arange(len(data.y)))

    def fit(judge: _Judge) -> Member:
        return fit_member(judge.estimator, thinned(sample, rows[training], judge.most_rows))

    with scoped(watched=False, held_out=None, listener=lambda *_: None):
        models = map_parallel(fit, _judges(data, len(rows)))
    rows_at_once = CELLS_AT_ONCE // (len(data.features) + data.n_classes)
    n_parts = math.ceil(len(held_out) / rows_at_once)
    parts = [rows[held_out[start::n_parts]] for start in range(n_parts)]
    return _Jury(models=models, sample=sample, parts=parts)


def _answers_of(jury: _Jury, rows: Array) -> list[Answer]:
    X = jury.sample.X[rows]
    return [answer_of(model, X, jury.sample.classes) for model in jury.models]


def _held_out_verdicts(data: Dataset, rows: Array) -> list[_Verdict]:
    """By the judges' mean answer. Their weights are halfway between the best and equal ones."""
    juries = map_parallel(partial(_fit_jury, data, rows), judging_folds(data, rows))

    # Each jury's first part is spread over its whole fold, which is enough to weigh the judges.
    first_answers = map_parallel(lambda jury: _answers_of(jury, jury.parts[0]), juries)
    first_rows = np.concatenate([jury.parts[0] for jury in juries])
    order = np.argsort(first_rows)
    by_judge = [join_answers(parts).take(order) for parts in zip(*first_answers, strict=True)]
    best_weights = greedy_mean(by_judge, data.sample(first_rows[order], with_inputs=False))
    trust = (best_weights + 1 / len(by_judge)) / 2

    def verdict_on(jury_and_part: tuple[_Jury, Array]) -> _Verdict:
        jury, part = jury_and_part
        return _verdict(data, part, _answers_of(jury, part), trust)

    others = [(jury, part) for jury in juries for part in jury.parts[1:]]
    return [_verdict(data, first_rows[order], by_judge, trust), *map_parallel(verdict_on, others)]


def _verdict(data: Dataset, rows: Array, answers: Sequence[Answer], trust: Array) -> _Verdict:
    opinion = np.einsum("m,mnk->nk", trust, np.array([answer.values for answer in answers]))
    if not data.n_classes:
        return _Verdict(rows=rows, likelier=opinion[:, 0], doubt=None)
    likelier = opinion.argmax(axis=1)
    return _Verdict(rows=rows, likelier=likelier, doubt=_doubt_of_classes(opinion, data.y[rows]))


def _doubt_of_classes(probabilities: Array, y: Array) -> Array:
    """One half where the row's own class ties with the likeliest other."""
    is_own = np.arange(probabilities.shape[1]) == y[:, None]
    own = probabilities[is_own]
    rival = np.where(is_own, -1, probabilities).max(axis=1)
    by_lead = (1 + rival - own) / 2
    # Among many classes, a wrong label may have almost no chance though no one rival leads by much.
    by_ratio = rival / (rival + own)
    return (by_lead + by_ratio) / 2


def _in_target_units(learned: Array, data: Dataset, rows: Array) -> Array:
    """Typical values, not means, so a logarithm takes no correction."""
    if data.exposure is not None:
        return np.maximum(learned, 0) * data.exposure[rows]
    if data.log_shift is not None:
        return np.maximum(np.exp(np.minimum(learned, data.fit_y.max())) - data.log_shift, 0)
    return learned


def _doubt_of_numbers(predictions: Array, data: Dataset, rows: Array) -> Array:
    misses = np.abs(predictions - data.fit_y[rows])
    if data.exposure is not None:  # a rate over a short exposure is the noisier
        misses *= np.sqrt(data.exposure[rows])
    # The median is 0 if most rows are hit exactly, and the mean too if all are.
    sigma = SIGMAS_PER_MEDIAN_MISS * np.median(misses) or misses.mean() or 1.0
    return 1 - 1 / (1 + (misses / sigma / EVEN_DOUBT_SIGMAS) ** 2)
