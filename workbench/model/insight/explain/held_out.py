"""Each fold's model, with a sample of the rows that it has not seen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from workbench.evaluation.dataset import Split
from workbench.model.training.fold_models import models_by_fold
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.nodes import Node
from workbench.runtime.pipeline import fill_pairs

FEWEST_ROWS = 20  # of each fold


class HeldOutSample(NamedTuple):
    model: Node
    split: Split
    X: Array  # as `model` reads it, so with any exposure
    y: Array
    inputs: Sequence[Encoder]  # as fitted on `split`
    paired_values: Mapping[str, Array]
    weights: Array | None = None

    def refill_pairs(self, X: Array, name: str, values: Array) -> None:
        """In a copy of its matrix, after one column of a pair was given other values."""
        fill_pairs(X, self.inputs, {**self.paired_values, name: values})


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
    """A large run of format 1 has only its first fold's model, which then gets all the rows."""
    problem = run.problem
    data = problem.data
    draws = np.random.default_rng(0)
    models = models_by_fold(run, run.folds)
    rows_per_fold = max(FEWEST_ROWS, total_rows // len(models))
    samples = []
    for fold, model in models.items():
        rows, weights = _draw_rows(data.rows_of(fold), data.weights, rows_per_fold, draws)
        split = data.outer(fold)
        X = data.with_exposure(data.for_split(split).X[rows], rows)
        sample = HeldOutSample(
            model=model,
            split=split,
            X=X,
            y=data.y[rows],
            inputs=problem.pipeline_for(split).inputs,
            paired_values=problem.paired_values(problem.rows[rows]),
            weights=weights,
        )
        samples.append(sample)
    return samples
