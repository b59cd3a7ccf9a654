"""Made-up rows that stand for the training rows, which an export must not hold.

Rows are ranked by their prediction and cut into bands. Within a band, each column gives evenly
spaced values in an order of its own. So columns keep their distributions, and much of how they
move together.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.evaluation.dataset import ALL_ROWS, Split
from workbench.model.reasons.players import Players, players_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import UserError

TOPIC = "background"  # in `ModelState.training_summary`
ROWS = 64
BAND_COUNTS = (1, 2, 4, 8)  # each divides ROWS
FEWEST_ROWS_IN_BAND = 25  # from fewer, a real row could be pieced together
MOST_CELLS_READ = 500_000


def rank_key(answer: Answer) -> Array:
    """Rows that are near in it got much the same answer."""
    if answer.values.shape[1] <= 2:
        return answer.values[:, -1]
    return answer.values.argmax(axis=1) + answer.values.max(axis=1) / 2


def _evenly_spaced(count: int, among: int, offset: Array | float = 0.5) -> Array:
    return (np.add.outer(np.arange(count), offset) * among / count).astype(np.intp)


def made_up_rows(X: Array, rows: Array, key: Array, players: Players) -> Array:
    """From those `rows` of X, which `key` ranks."""
    n_read = min(len(rows), max(ROWS, MOST_CELLS_READ // len(players.of_feature)))
    ranked = rows[np.argsort(key, kind="stable")][_evenly_spaced(n_read, among=len(rows))]
    n_bands = max(n for n in BAND_COUNTS if n == 1 or n * FEWEST_ROWS_IN_BAND <= len(ranked))
    _, first_features = np.unique(players.of_feature, return_index=True)
    draws = np.random.default_rng(0)
    # Each band starts elsewhere, so that together they reach further into a column's tails.
    starts = np.tile((np.arange(n_bands) + 0.5) / n_bands, (players.count, 1)).T
    starts = draws.permuted(starts, axis=0)
    donors = []
    for band, start in zip(np.array_split(ranked, n_bands), starts, strict=True):
        by_value = band[np.argsort(X[np.ix_(band, first_features)], axis=0, kind="stable")]
        places = _evenly_spaced(ROWS // n_bands, among=len(band), offset=start)
        donors.append(draws.permuted(np.take_along_axis(by_value, places, axis=0), axis=0))
    donor_of_cell = np.vstack(donors)[:, players.of_feature]
    return X[donor_of_cell, np.arange(len(players.of_feature))]


def background_of(run: Run, split: Split = ALL_ROWS) -> Array:
    """As a model that was fitted on `split` reads them, without any exposure."""
    data = run.problem.data
    rows = data.training_rows(ALL_ROWS)
    key = data.fit_y[rows]
    if 2 * len(run.rows) > len(rows):  # one hold-out is too few to stand for them all
        rows = run.rows
        key = rank_key(run.result.as_learned)
    return made_up_rows(data.for_split(split).X, rows, key, players_of(run.problem.inputs))


def background_record(run: Run) -> dict[str, Any]:
    """For an export to store under TOPIC."""
    return {"rows": background_of(run)}


def stored_background(summary: Mapping[str, Any], n_features: int) -> Array | None:
    if TOPIC not in summary:
        return None
    record = summary[TOPIC]
    rows = record.get("rows") if isinstance(record, Mapping) else None
    is_matrix = isinstance(rows, np.ndarray) and rows.dtype == float and rows.ndim == 2
    if rows is None or not is_matrix or rows.shape != (ROWS, n_features) or np.isinf(rows).any():
        raise UserError(
            "The typical rows that this model's reasons start from are damaged. Export it again."
        )
    return rows
