"""Which rows' labels are probably wrong."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from workbench.engine.bagging.forest import ExtraTreesClassifier, ExtraTreesRegressor
from workbench.engine.combining.combiners.vote_weights import greedy_mean
from workbench.engine.core.folds import divide
from workbench.engine.core.members import out_of_fold
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample
from workbench.engine.learners.knn import NeighboursClassifier
from workbench.engine.learners.linear import LinearClassifier, LinearRegressor
from workbench.evaluation.dataset import Dataset
from workbench.runtime.answer import Answer, Array, join_answers

# From these numbers of rows on, the judges are made cheaper.
FEWER_FOLDS_ROWS = 5_000
NEIGHBOUR_ROWS = 20_000
FEWER_TREES_ROWS = 100_000
MOST_LEAVES = 2_000

WEIGHT_SHARE = 0.05  # AdaBoost's own weight alone ranks worse, so it only settles close calls
SIGMAS_PER_MEDIAN_MISS = 1.4826  # of a normal distribution
EVEN_DOUBT_SIGMAS = 2.5  # a miss this large gives a doubt of one half


@dataclass(frozen=True, eq=False)
class Suspects:
    suspicion: Array  # from 0 to 1, for each row of the dataset; 0 where a row was not judged
    likelier: Array  # the class position or number that other rows suggest


def find_suspects(data: Dataset, rows: Array, mean_weight: Array) -> Suspects:
    """Judge `rows`. `mean_weight` is AdaBoost's, for each row of the dataset.

    A row is suspect when models that never saw it are sure of another label, and AdaBoost
    struggled with it.
    """
    sample = data.sample(rows)
    opinion = _held_out_opinion(data, rows, sample)
    likelier = data.y.copy()
    if data.n_classes:
        doubt = _doubt_of_classes(opinion, sample)
        likelier[rows] = opinion.argmax(axis=1)
    else:
        doubt = _doubt_of_numbers(opinion[:, 0], data, rows)
        likelier[rows] = _in_target_units(opinion[:, 0], data, rows)

    weights = mean_weight[rows] / sample.full_weights  # what AdaBoost added to the user's
    share_lighter = np.searchsorted(np.sort(weights), weights) / len(rows)
    suspicion = np.zeros(len(data.y))
    suspicion[rows] = (1 - WEIGHT_SHARE) * doubt + WEIGHT_SHARE * share_lighter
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


def _judges(data: Dataset, n_rows: int) -> list[BaseEstimator]:
    categorical = data.categorical
    forest: dict[str, Any] = {
        "n_estimators": 100 if n_rows < FEWER_TREES_ROWS else 20,
        "min_samples_leaf": 1 + n_rows // MOST_LEAVES,
        "categorical_features": categorical,
        "random_state": 0,
    }
    if not data.n_classes:
        return [ExtraTreesRegressor(**forest), LinearRegressor(categorical_features=categorical)]
    judges = [
        ExtraTreesClassifier(**forest),
        LinearClassifier(C=0.3, categorical_features=categorical),
    ]
    if n_rows <= NEIGHBOUR_ROWS:
        judges.append(NeighboursClassifier(n_neighbors=7, categorical_features=categorical))
    return judges


def _held_out_opinion(data: Dataset, rows: Array, sample: Sample) -> Array:
    """The judges' mean answer. Their weights are halfway between the best and equal ones."""
    judges = _judges(data, len(rows))
    folds = judging_folds(data, rows)

    def answers_in(fold: tuple[Array, Array]) -> list[Answer]:
        training, _ = fold
        # Encoders are fitted again, or a label would vouch for itself through its category.
        encoded = data.encoded_by(rows[training]).sample(rows) if data.per_split_inputs else sample
        _, answers = out_of_fold([(judge, encoded) for judge in judges], [fold])
        return answers

    by_fold = map_parallel(answers_in, folds)
    order = np.argsort(np.concatenate([held_out for _, held_out in folds]))
    answers = [join_answers(parts).take(order) for parts in zip(*by_fold, strict=True)]
    trust = (greedy_mean(answers, sample) + 1 / len(answers)) / 2
    values = np.array([answer.values for answer in answers])
    return np.einsum("m,mnk->nk", trust, values)


def _doubt_of_classes(probabilities: Array, sample: Sample) -> Array:
    """One half where the row's own class ties with the likeliest other."""
    own = probabilities[np.arange(len(sample)), sample.y]
    rival = np.where(sample.targets() > 0, -1, probabilities).max(axis=1)
    return (1 + rival - own) / 2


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
