"""How far down the ranking to act, and what that earned on the held-out rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.model.insight.use.ranking import Ranking
from workbench.model.problem.stakes import Stakes
from workbench.runtime.answer import Array

TAILS = (0.025, 0.975)
# The chances are off if the hits differ from their sum by both of these. A needless warning costs
# little, while a fifth fewer hits can be most of the profit.
OFF_STANDARD_ERRORS = 2
OFF_SHARE = 0.1


class IntervalEnds(NamedTuple):
    """A 95% interval."""

    low: float
    high: float


class ProfitCurve(NamedTuple):
    rows: Array
    profit: Array
    low: Array
    high: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Profit:
    held_out: float
    expected: float  # less the luck of choosing the cut-off on these same rows
    interval: IntervalEnds
    of_acting_on_all: float
    best_rows: float  # without the budget or head count
    best_rows_interval: IntervalEnds
    least_chance: float  # of those rows
    curve: ProfitCurve


@dataclass(frozen=True, eq=False, kw_only=True)
class Campaign:
    ranking: Ranking
    stakes: Stakes
    rows: float  # to act on
    least_chance: float
    hits: float
    hits_interval: IntervalEnds
    promised_hits: float
    are_chances_off: bool
    profit: Profit | None  # None without prices


def plan_campaign(ranking: Ranking, stakes: Stakes) -> Campaign | None:
    """None until the stakes say where a list should end."""
    if not stakes.decides:
        return None
    profit = _profit(ranking, stakes)
    rows = min(stakes.most_actions, ranking.n_rows if profit is None else profit.best_rows)
    hits = ranking.hits_among(rows)
    promised = float(np.interp(rows, ranking.rows, ranking.promised))
    luck = _luck_at(ranking, np.full(len(ranking.luck), rows))
    leeway = max(OFF_STANDARD_ERRORS * luck.std(), OFF_SHARE * max(hits, promised), 1)
    return Campaign(
        ranking=ranking,
        stakes=stakes,
        rows=rows,
        least_chance=float(ranking.least_chance[np.searchsorted(ranking.rows, rows)]),
        hits=hits,
        hits_interval=_interval_of(np.clip(hits - luck, 0, rows)),
        promised_hits=promised,
        are_chances_off=bool(abs(promised - hits) > leeway),
        profit=profit,
    )


def _profit(ranking: Ranking, stakes: Stakes) -> Profit | None:
    value = stakes.hit_value
    cost = stakes.action_cost
    if value is None or cost is None:
        return None
    profits = value * ranking.hits - cost * ranking.rows
    best = profits.argmax()
    held_out = float(np.interp(min(ranking.rows[best], stakes.most_actions), ranking.rows, profits))

    # Each draw chooses its own cut-off, and is flattered by its luck there as we are by ours.
    drawn_profits = profits + value * ranking.luck
    drawn_best = ranking.rows[drawn_profits.argmax(axis=1)]
    flattery = value * _luck_at(ranking, np.minimum(drawn_best, stakes.most_actions))
    if not best:  # to do nothing earns nothing, for certain
        flattery[:] = 0
    low, high = np.quantile(drawn_profits, TAILS, axis=0)
    return Profit(
        held_out=held_out,
        expected=held_out - float(flattery.mean()),
        interval=_interval_of(held_out - flattery),
        of_acting_on_all=float(profits[-1]),
        best_rows=float(ranking.rows[best]),
        best_rows_interval=_interval_of(drawn_best),
        least_chance=float(ranking.least_chance[best]),
        curve=ProfitCurve(rows=ranking.rows, profit=profits, low=low, high=high),
    )


def _luck_at(ranking: Ranking, rows_by_draw: Array) -> Array:
    pairs = zip(rows_by_draw, ranking.luck, strict=True)
    return np.array([np.interp(rows, ranking.rows, luck) for rows, luck in pairs])


def _interval_of(draws: Array) -> IntervalEnds:
    return IntervalEnds(*np.quantile(draws, TAILS).tolist())
