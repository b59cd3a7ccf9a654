"""All rounds at a glance. Weights are multiples of an even share, as powers of ten."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.boosting.history import History
from workbench.model.insight.spread import QUANTILES, Spread
from workbench.model.insight.weights.frame import effective_rows
from workbench.model.insight.weights.rows import paths_of
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array

SPREAD_ROWS = 20_000
HEAT_ROWS = 300
LIGHTEST = 1e-6  # keeps a weight of 0 on the axis


@dataclass(frozen=True, eq=False, kw_only=True)
class Outline:
    """Each array has an entry for the start, and one for each round."""

    rounds: Array
    spread: Spread
    heat_rows: Array  # some table rows, from the lightest on average to the heaviest
    heat: Array  # rounds × those rows, as plain multiples
    log_heat: Array
    class_shares: dict[str, Array]  # of all the weight; empty for a number
    effective_rows: Array

    def heat_row_at(self, share: float) -> Array:
        """The table row that far up the heat map, as a selection of one."""
        return self.heat_rows[[int(share * len(self.heat_rows))]]


class WeightPath(NamedTuple):
    row: int  # of the table
    rounds: Array
    log_weights: Array


def _log(weights: Array) -> Array:
    return np.log10(np.maximum(weights, LIGHTEST))


def _class_shares(history: History, weights: Array, class_count: int) -> Array:
    """Inside a bag, the history may lack a class."""
    shares = np.zeros(class_count)
    if history.classes is not None:
        shares[history.classes] = np.bincount(history.y, weights, minlength=len(history.classes))
    return shares


def outline_of(problem: Problem, history: History) -> Outline:
    count = len(history.y)
    by_mean_weight = np.argsort(history.weight_sum)
    heat_sample = by_mean_weight[np.unique(np.linspace(0, count - 1, HEAT_ROWS).astype(int))]
    spread_sample = np.sort(by_mean_weight[:: 1 + count // SPREAD_ROWS])
    quantile_places = (np.array(QUANTILES) * (len(spread_sample) - 1)).round().astype(int)
    quantiles = []
    heat = []
    shares = []
    effective = []
    for weights in history.replay(len(history)):
        quantiles.append(np.sort(weights[spread_sample])[quantile_places] * count)
        heat.append(weights[heat_sample] * count)
        shares.append(_class_shares(history, weights, problem.data.n_classes))
        effective.append(effective_rows(weights))
    return Outline(
        rounds=np.arange(len(heat)),
        spread=Spread._make(_log(np.transpose(quantiles))),
        heat_rows=problem.rows[history.rows[heat_sample]],
        heat=np.array(heat),
        log_heat=_log(np.array(heat)),
        class_shares=dict(zip(problem.class_names, np.transpose(shares), strict=True)),
        effective_rows=np.array(effective),
    )


def weight_paths(problem: Problem, history: History, rows: Array) -> list[WeightPath]:
    """Of some dataset rows."""
    if not len(rows):
        return []
    log_weights = _log(paths_of(history, rows, len(problem.rows)) * len(history.y))
    rounds = np.arange(len(log_weights))
    table_rows = problem.rows[rows].tolist()
    return [
        WeightPath(row, rounds, path) for row, path in zip(table_rows, log_weights.T, strict=True)
    ]
