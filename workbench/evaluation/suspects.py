"""Which rows' labels are probably wrong."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.engine.bagging.forest import ExtraTreesClassifier, ExtraTreesRegressor
from workbench.engine.combining.combiners.vote_weights import greedy_mean
from workbench.engine.core.folds import divide
from workbench.engine.core.members import out_of_fold
from workbench.engine.learners.knn import NeighboursClassifier
from workbench.engine.learners.linear import LinearClassifier, LinearRegressor
from workbench.evaluation.dataset import Dataset
from workbench.runtime.answer import Array

NEIGHBOUR_ROWS = 20_000
WEIGHT_SHARE = 0.05  # AdaBoost's own weight alone ranks worse, so it only settles close calls


@dataclass(frozen=True, eq=False)
class Suspects:
    suspicion: Array  # from 0 to 1, for each row of the dataset; 0 where a row was not judged
    likelier: Array  # the class position or number that other rows suggest


def _committee(data: Dataset, rows: int) -> list[object]:
    shared: dict[str, Any] = {"categorical_features": data.categorical}
    forest: dict[str, Any] = {
        "n_estimators": 100 if rows < 100_000 else 20,
        "min_samples_leaf": 1 + rows // 2_000,
        "random_state": 0,
    }
    if not data.n_classes:
        return [ExtraTreesRegressor(**forest, **shared), LinearRegressor(**shared)]
    judges: list[object] = [
        ExtraTreesClassifier(**forest, **shared),
        LinearClassifier(C=0.3, **shared),
    ]
    return (
        [*judges, NeighboursClassifier(n_neighbors=7, **shared)]
        if rows <= NEIGHBOUR_ROWS
        else judges
    )


def judging_folds(data: Dataset, rows: Array) -> list[tuple[Array, Array]]:
    """Folds within `rows` that keep to the groups or time order, so that no row is vouched for by its twins."""
    strata = data.y[rows] if data.n_classes else np.zeros(len(rows))
    groups = None if data.groups is None else data.groups[rows]
    times = None if data.times is None else data.times[rows]
    count = 10 if len(rows) < 5_000 else 3
    folds = divide(strata, groups, times, count, data.seed)
    if times is not None and folds:  # the earliest rows have no past, so the later ones judge them
        earliest = folds[0][0]
        folds.append((np.setdiff1d(np.arange(len(rows)), earliest), earliest))
    return folds


def find_suspects(data: Dataset, rows: Array, mean_weight: Array) -> Suspects:
    """A row is suspect when models that never saw it are sure of another label, and AdaBoost struggled with it."""
    suspicion, likelier = np.zeros(len(data.y)), data.y.copy()
    sample = data.sample(rows)
    folds = judging_folds(data, rows)
    _, answers = out_of_fold([(judge, sample) for judge in _committee(data, len(rows))], folds)
    trust = (greedy_mean(answers, sample) + 1 / len(answers)) / 2
    said = np.einsum("m,mnk->nk", trust, np.array([answer.values for answer in answers]))
    if data.n_classes:
        own = said[np.arange(len(rows)), sample.y]
        rival = np.where(sample.targets() > 0, -1, said).max(axis=1)
        doubt, likelier[rows] = (1 + rival - own) / 2, said.argmax(axis=1)
    else:
        misses = np.abs(said[:, 0] - sample.y)
        typical = 1.4826 * np.median(misses) or misses.mean() or 1.0
        doubt, likelier[rows] = 1 - 1 / (1 + (misses / typical / 2.5) ** 2), said[:, 0]
    heaviness = np.searchsorted(np.sort(mean_weight[rows]), mean_weight[rows]) / len(rows)
    suspicion[rows] = (1 - WEIGHT_SHARE) * doubt + WEIGHT_SHARE * heaviness
    return Suspects(suspicion, likelier)
