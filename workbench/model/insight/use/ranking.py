"""How many positives are found going down the held-out rows, from the likeliest to the least."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from workbench.model.insight.target import target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array

EVERY_CUT_UP_TO = 3_000  # later cuts lie further and further apart
CUT_GROWTH = 1.002
CLUSTERS = 200  # of rows, or of whole groups, that are resampled as one
DRAWS = 400
TENTHS = np.arange(1, 11) / 10


class Gain(NamedTuple):
    rows: float  # a share of all, from the top
    positives: float  # the share of all positives that they hold
    lift: float  # against rows picked at random


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking:
    """Each array has a figure for every cut, from "no row" to "all". No cut parts equal chances."""

    hit_name: str  # such as "Churn = Yes", since "Yes" or "1" alone says little
    weight: str | None  # the column that counts are sums of
    rows: Array  # above the cut
    hits: Array
    promised: Array  # the sum of those rows' chances
    least_chance: Array
    luck: Array  # draws × cuts: how far the hits might have come out otherwise

    @property
    def n_rows(self) -> float:
        return float(self.rows[-1])

    @property
    def n_positives(self) -> float:
        return float(self.hits[-1])

    @property
    def base_rate(self) -> float:
        return self.n_positives / self.n_rows

    @property
    def row_shares(self) -> Array:
        return self.rows / self.n_rows

    @property
    def hit_shares(self) -> Array:
        return self.hits / (self.n_positives or 1)

    def hits_among(self, top_rows: float) -> float:
        """Rows of equal chance share their hits evenly."""
        return float(np.interp(top_rows, self.rows, self.hits))

    def gain_at(self, share: float) -> Gain:
        positives = self.hits_among(share * self.n_rows) / (self.n_positives or 1)
        return Gain(rows=share, positives=positives, lift=positives / share)

    def gains(self) -> list[Gain]:
        return [self.gain_at(share) for share in TENTHS.tolist()]


_rankings: WeakKeyDictionary[Run, Ranking] = WeakKeyDictionary()


def ranking_of(run: Run) -> Ranking:
    """For two classes. It is kept, since every new price asks for it again."""
    if run not in _rankings:
        _rankings[run] = _ranked(run)
    return _rankings[run]


def _ranked(run: Run) -> Ranking:
    positive = run.problem.positive
    order = np.argsort(-run.result.answer.values[:, positive], kind="stable")
    chances = run.result.answer.values[order, positive]
    is_hit = run.y[order] == positive
    weights = np.ones(len(order)) if run.weights is None else run.weights[order]
    ends = _ends_of_steps(chances)

    def above_each_cut(figures: Array) -> Array:
        return np.append(0, figures.cumsum()[ends - 1])

    surprises = weights * (is_hit - _rate_nearby(is_hit, ends))
    return Ranking(
        hit_name=f"{run.problem.setup.target} = {target_of(run).positive_name}",
        weight=run.problem.setup.weight,
        rows=above_each_cut(weights),
        hits=above_each_cut(weights * is_hit),
        promised=above_each_cut(weights * chances),
        least_chance=np.append(np.inf, chances[ends - 1]),
        luck=_luck(surprises, _clusters(run)[order], ends),
    )


def _ends_of_steps(falling_chances: Array) -> Array:
    """The number of rows above each cut but the first."""
    ends = np.append(np.flatnonzero(np.diff(falling_chances)) + 1, len(falling_chances))
    if len(ends) <= EVERY_CUT_UP_TO:
        return ends
    n_later = int(np.log(len(ends) / EVERY_CUT_UP_TO) / np.log(CUT_GROWTH)) + 2
    later = np.geomspace(EVERY_CUT_UP_TO, len(ends), n_later).round().astype(int)
    return ends[np.union1d(np.arange(EVERY_CUT_UP_TO), later - 1)]


def _rate_nearby(is_hit: Array, ends: Array) -> Array:
    """Among the rows of about the same rank. The model's own chances may be far off."""
    reach = int(np.sqrt(len(is_hit)))
    starts = np.append(0, ends[:-1])
    first = np.maximum(starts - reach, 0)
    last = np.minimum(ends + reach, len(is_hit))
    hits_before = np.append(0, is_hit.cumsum())
    rates = (hits_before[last] - hits_before[first]) / (last - first)
    return np.repeat(rates, ends - starts)


def _clusters(run: Run) -> Array:
    groups = run.problem.data.groups
    units = run.rows if groups is None else groups[run.rows]
    distinct, unit_of_row = np.unique(units, return_inverse=True)
    return np.random.default_rng(0).permutation(len(distinct))[unit_of_row] % CLUSTERS


def _luck(surprises: Array, clusters: Array, ends: Array) -> Array:
    """A multiplier bootstrap, in which each cluster's surprises are scaled by a normal draw."""
    step_of_row = np.repeat(np.arange(1, len(ends) + 1), np.diff(ends, prepend=0))
    by_cluster = np.zeros((CLUSTERS, len(ends) + 1))
    np.add.at(by_cluster, (clusters, step_of_row), surprises)
    draws = np.random.default_rng(0).standard_normal((DRAWS // 2, CLUSTERS))
    luck = draws @ by_cluster.cumsum(axis=1)
    return np.vstack([luck, -luck])
