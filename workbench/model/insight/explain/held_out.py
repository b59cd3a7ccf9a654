"""Each fold's model, with a sample of the rows that it has not seen."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.evaluation.dataset import Split
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node

FEWEST_ROWS = 20  # of each fold


class HeldOutSample(NamedTuple):
    model: Node
    split: Split
    X: Array  # as `model` reads it, so with any exposure
    y: Array
    weights: Array | None = None


def _draw_rows(
    rows: Array, all_weights: Array | None, count: int, draws: np.random.Generator
) -> tuple[Array, Array | None]:
    """With weights, by priority sampling: every heavy row, and light ones that stand for more."""
    if all_weights is None:
        return draws.permutation(rows)[:count], None
    if len(rows) <= count:
        return rows, all_weights[rows]
    priorities = all_weights[rows] / (1 - draws.random(len(rows)))
    order = np.argsort(-priorities)
    drawn = rows[order[:count]]
    return drawn, np.maximum(all_weights[drawn], priorities[order[count]])


def held_out_samples(run: Run, total_rows: int) -> list[HeldOutSample]:
    """A large run keeps only its first fold's model, which then gets all the rows."""
    data = run.problem.data
    draws = np.random.default_rng(0)
    rows_per_fold = max(FEWEST_ROWS, total_rows // len(run.fold_models))
    samples = []
    for model, fold in zip(run.fold_models, run.folds, strict=False):
        rows, weights = _draw_rows(data.rows_of(fold), data.weights, rows_per_fold, draws)
        split = data.outer(fold)
        X = data.with_exposure(data.for_split(split).X[rows], rows)
        samples.append(
            HeldOutSample(model=model, split=split, X=X, y=data.y[rows], weights=weights)
        )
    return samples
