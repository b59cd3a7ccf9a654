"""What a quick booster leaves unexplained. A derived feature is judged by how much of it it tells.

A feature that only repeats what trees find by themselves then earns nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.boosting.gradient_boosting import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from workbench.engine.core.members import answer_of, fit_member
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import scoped
from workbench.runtime.answer import Array

FOLDS = 3
MOST_ROWS = 30_000
ROUNDS = 40
MOST_TREES = 200  # of each fold, where a round has one for each of many classes
DISTANCE = 6.0  # rounds × learning rate
FASTEST_RATE = 0.5


class Leftover(NamedTuple):
    X: Array  # some of the training rows, in a random order
    residuals: Array  # outcomes × those rows, weighted and centred
    columns: list[int]  # those that the booster used, the most used first


def outcome_values(sample: Sample) -> Array:
    """Rows × what is averaged. Of two classes, the second one's share says it all."""
    targets = sample.targets()
    return targets[:, 1:] if sample.n_classes == 2 else targets


def find_leftover(sample: Sample, categorical: Sequence[int], parts: Array) -> Leftover:
    """Each row is answered by a booster that saw none of its part. There are two parts or more."""
    fold_of_row = parts % FOLDS
    order = np.random.default_rng(0).permutation(len(sample))[:MOST_ROWS]
    drawn = sample.take(order)
    booster = _quick_booster(sample, categorical)
    answers = np.tile(drawn.prior(), (len(drawn), 1))

    def answer_fold(fold: int) -> Array:
        """Returns each column's share of the gain."""
        is_held_out = fold_of_row[order] == fold
        if is_held_out.all() or not is_held_out.any():
            return np.zeros(sample.X.shape[1])
        model = fit_member(booster, drawn.take(np.flatnonzero(~is_held_out)))
        answers[is_held_out] = answer_of(model, drawn.X[is_held_out], drawn.classes).values
        return getattr(model, "feature_importances_", np.zeros(sample.X.shape[1]))

    with scoped(watched=False, held_out=None, listener=lambda *_: None, round_limit=None):
        gains = np.sum(map_parallel(answer_fold, range(FOLDS)), axis=0)

    outcomes = outcome_values(drawn)
    residuals = (outcomes - answers[:, -outcomes.shape[1] :]).T * drawn.full_weights
    residuals -= residuals.mean(axis=1, keepdims=True)
    residuals /= np.abs(residuals).max() or 1.0  # so that fourth powers stay finite
    by_gain = np.argsort(-gains, kind="stable")
    return Leftover(X=drawn.X, residuals=residuals, columns=by_gain[gains[by_gain] > 0].tolist())


def _quick_booster(
    sample: Sample, categorical: Sequence[int]
) -> GradientBoostingClassifier | GradientBoostingRegressor:
    booster = GradientBoostingClassifier if sample.n_classes else GradientBoostingRegressor
    rounds = int(np.clip(MOST_TREES // max(1, sample.n_classes), 2, ROUNDS))
    return booster(
        n_estimators=rounds,
        learning_rate=min(FASTEST_RATE, DISTANCE / rounds),
        max_depth=4,
        max_features=0.5,
        categorical_features=list(categorical),
        random_state=0,
    )
