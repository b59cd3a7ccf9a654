"""A quick measure of how far each input moves the predictions, by which drift is ranked."""

from __future__ import annotations

import numpy as np

from workbench.model.drift.values import drawn_rows
from workbench.model.training.run import Run
from workbench.runtime.pipeline import feature_spans

MOST_ROWS = 150
FEWEST_ROWS = 4
MOST_ANSWERS = 3_000
COLUMNS_PER_CALL = 32


def influences(run: Run) -> list[float]:
    """For each input, its share of the change in predictions when one at a time is shuffled."""
    from workbench.engine.trees.walk import answer_compiled  # numba stays out of start-up

    problem = run.problem
    spans = list(feature_spans(problem.inputs).values())
    count = int(np.clip(MOST_ANSWERS // len(spans), FEWEST_ROWS, MOST_ROWS))
    rows = np.random.default_rng(0).permutation(drawn_rows(len(problem.rows), count))
    X = problem.data.with_exposure(problem.as_new_rows(rows), rows)
    donors = np.roll(X, 1, axis=0)
    intact = answer_compiled(run.model, X).values
    changes = []
    for start in range(0, len(spans), COLUMNS_PER_CALL):
        batch = spans[start : start + COLUMNS_PER_CALL]
        copies = np.tile(X, (len(batch), 1, 1))
        for copy, span in zip(copies, batch, strict=True):
            copy[:, span] = donors[:, span]
        shuffled = answer_compiled(run.model, copies.reshape(-1, X.shape[1])).values
        changes.append(np.abs(shuffled.reshape(len(batch), *intact.shape) - intact).mean((1, 2)))
    change = np.nan_to_num(np.concatenate(changes), posinf=0)
    return (change / (change.sum() or 1)).tolist()
