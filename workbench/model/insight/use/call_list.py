"""Cutting a list down to the rows that are worth acting on."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from workbench.model.insight.use.campaign import Campaign, plan_campaign
from workbench.model.insight.use.campaign_wording import (
    chances_warning,
    show_count,
    show_cut_off,
    show_money,
)
from workbench.model.insight.use.listing import EXPECTED_PROFIT, RANK, Listing
from workbench.model.insight.use.ranking import ranking_of
from workbench.model.problem.setup import Setup
from workbench.model.problem.stakes import Stakes
from workbench.model.scoring.added_columns import (
    probability_title,
)
from workbench.model.scoring.order import ranked_rows
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted


def can_plan(run: Run | None, setup: Setup) -> bool:
    """Whether its stakes are about the run's target, and say where a list should end."""
    if run is None or run.problem.setup.target != setup.target:
        return False
    return run.problem.data.n_classes == 2 and setup.stakes.decides


def to_act_on(whole: Listing, stakes: Stakes) -> Listing:
    """The cut-off comes from the held-out rows. A budget or head count applies to these rows."""
    assert whole.run is not None
    campaign = plan_campaign(ranking_of(whole.run), stakes)
    assert campaign is not None
    positive = whole.target.positive
    ranked = ranked_rows(whole.answer, positive)
    weights = whole.run.weights if whole.scored is None else None
    sizes = np.ones(len(ranked)) if weights is None else weights[ranked]
    least_chance = _least_chance(campaign, is_for_new_rows=whole.scored is not None)
    is_worth_it = whole.answer.values[ranked, positive] >= least_chance
    is_chosen = is_worth_it & (sizes.cumsum() <= stakes.most_actions)

    positions = ranked[is_chosen]
    chances = whole.answer.values[positions, positive]
    added = {
        RANK: np.arange(1, len(positions) + 1),
        probability_title(whole.target.class_names[positive]): chances,
    }
    if stakes.hit_value is not None and stakes.action_cost is not None:
        earnings = stakes.hit_value * chances - stakes.action_cost
        added[EXPECTED_PROFIT] = sizes[is_chosen] * earnings
    listing = replace(whole, positions=positions, added=added)
    warning = chances_warning(campaign)
    return replace(
        listing,
        words=_list_in_words(listing, campaign, sizes[is_chosen]),
        notices=(warning, *whole.notices) if warning else whole.notices,
    )


def _least_chance(campaign: Campaign, *, is_for_new_rows: bool) -> float:
    """Where chances are sound, held-out rows that paid below the break-even one were lucky."""
    if campaign.profit is None:
        return 0
    if is_for_new_rows and not campaign.are_chances_off:
        return max(campaign.profit.least_chance, campaign.stakes.break_even_chance)
    return campaign.profit.least_chance


def _list_in_words(listing: Listing, campaign: Campaign, sizes: Array) -> str:
    of_all = counted(len(listing.answer.values), "row")
    if not len(listing.positions):
        return f"None of the {of_all} is worth acting on within these stakes."
    chances = listing.answer.values[listing.positions, listing.target.positive]
    chosen = (
        f"{len(chances):,} of {of_all} to act on, down to a chance of {show_cut_off(chances[-1])}."
    )
    has_room = sizes.sum() + sizes.max() <= campaign.stakes.most_actions < math.inf
    if has_room and campaign.profit is not None:
        chosen += " No more would pay."
    if listing.scored is None:
        return f"{chosen} {_what_came_true(campaign.hits, campaign.rows, campaign.stakes)}"
    is_new = np.ones(len(chances), dtype=bool)
    if listing.scored.is_seen is not None:
        is_new = ~listing.scored.is_seen[listing.positions]
    truth = listing.scored.truth
    if is_new.all() and truth is not None and truth.is_counted[listing.positions].all():
        hits = int(np.sum(truth.y[listing.positions] == listing.target.positive))
        came_true = _what_came_true(hits, len(chances), campaign.stakes)
        return f"{chosen} {_expectation(chances, sizes, campaign.stakes)} {came_true}"
    if is_new.all():
        return f"{chosen} {_expectation(chances, sizes, campaign.stakes)}"
    seen = f"The model was trained on {(~is_new).sum():,} of them, which flatters their chances."
    if not is_new.any():
        return f"{chosen} {seen}"
    expected = _expectation(chances[is_new], sizes[is_new], campaign.stakes, whose="the others'")
    return f"{chosen} {seen} {expected}"


def _what_came_true(hits: float, rows: float, stakes: Stakes) -> str:
    words = f"They held {show_count(hits)} hits"
    if stakes.hit_value is None or stakes.action_cost is None:
        return f"{words}."
    profit = stakes.hit_value * hits - stakes.action_cost * rows
    return f"{words}, for a profit of {show_money(profit)}."


def _expectation(chances: Array, sizes: Array, stakes: Stakes, *, whose: str = "their") -> str:
    hits = float(sizes @ chances)
    words = f"By {whose} chances, expect {show_count(hits)} hits"
    if stakes.hit_value is None or stakes.action_cost is None:
        return f"{words}."
    spent = stakes.action_cost * float(sizes.sum())
    profit = stakes.hit_value * hits - spent
    return f"{words} and a profit of {show_money(profit)}, after spending {show_money(spent)}."
