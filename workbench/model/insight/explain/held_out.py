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
    X: Array
    y: Array


def held_out_samples(run: Run, total_rows: int) -> list[HeldOutSample]:
    """A large run keeps only its first fold's model, which then gets all the rows."""
    data = run.problem.data
    draws = np.random.default_rng(0)
    rows_per_fold = max(FEWEST_ROWS, total_rows // len(run.fold_models))
    samples = []
    for model, fold in zip(run.fold_models, run.folds, strict=False):
        rows = draws.permutation(data.rows_of(fold))[:rows_per_fold]
        split = data.outer(fold)
        X = data.for_split(split).X[rows]
        samples.append(HeldOutSample(model=model, split=split, X=X, y=data.y[rows]))
    return samples
