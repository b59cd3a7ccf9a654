"""A ranking and a campaign as the sentences that the window and the report show."""

from __future__ import annotations

from workbench.model.insight.use.campaign import Campaign, Profit
from workbench.model.insight.use.ranking import Ranking
from workbench.runtime.figures import show_number

TOP_SHARE = 0.1
WHOLE_FROM = 10


def show_count(total: float) -> str:
    """Of rows or hits, which weights and ties make fractional."""
    return show_number(total, digits=2)


def show_money(amount: float) -> str:
    return show_number(amount, digits=2 if abs(amount) >= WHOLE_FROM else 3)


def show_chance(chance: float) -> str:
    return f"{show_number(100 * chance, digits=2)}%"


def show_cut_off(chance: float) -> str:
    """Finer than other chances, since people filter a list by it."""
    return f"{show_number(100 * chance, digits=3)}%"


def ranking_in_words(ranking: Ranking) -> str:
    top = ranking.gain_at(TOP_SHARE)
    return (
        f"The likeliest {top.rows:.0%} of rows hold {top.positives:.0%} of all with "
        f"“{ranking.hit_name}”: {top.lift:.1f} times as many as rows picked at random."
    )


def advice_in_words(campaign: Campaign) -> str:
    """One sentence that says what to do."""
    ranking = campaign.ranking
    if not campaign.rows:
        if campaign.stakes.most_actions:
            return "Act on nobody: at these prices, even the likeliest rows lose money."
        return f"The {_limit_name(campaign)} allows no action."
    weighted = f", weighted by '{ranking.weight}'" if ranking.weight else ""
    of_all = f"{show_count(ranking.n_rows)} held-out rows{weighted}"
    if campaign.rows == ranking.n_rows:
        return f"Act on all {of_all}."
    return (
        f"Act on the likeliest {show_count(campaign.rows)} of the {of_all}: "
        f"those with a chance of {show_cut_off(campaign.least_chance)} or more."
    )


def outcome_in_words(campaign: Campaign) -> str:
    if not campaign.rows:
        return ""
    ranking = campaign.ranking
    at_random = show_count(campaign.rows * ranking.base_rate)
    finds = f"That finds {show_count(campaign.hits)} with “{ranking.hit_name}”"
    profit = campaign.profit
    if profit is None:
        low, high = map(show_count, campaign.hits_interval)
        return f"{finds} (95% interval {low} to {high}), where a random pick finds {at_random}."
    sentences = [
        f"{finds}, for a profit of {show_money(profit.held_out)}; "
        f"acting on all gives {show_money(profit.of_acting_on_all)}.",
        _expectation(profit),
        _cut_off(campaign, profit),
    ]
    return " ".join(sentences)


def chances_warning(campaign: Campaign) -> str:
    if not campaign.are_chances_off:
        return ""
    return (
        f"These rows' chances promised {show_count(campaign.promised_hits)} hits, and "
        f"{show_count(campaign.hits)} came true, so each row's expected profit is off too. "
        "Calibrate them in Use › Probabilities."
    )


def _limit_name(campaign: Campaign) -> str:
    stakes = campaign.stakes
    return "head count" if stakes.most_actions == stakes.head_count else "budget"


def _expectation(profit: Profit) -> str:
    low, high = map(show_money, profit.interval)
    expected = show_money(profit.expected)
    words = f"On as many new rows, expect {expected} (95% interval {low} to {high})"
    return f"{words}: it may not pay." if profit.interval.low <= 0 else f"{words}."


def _cut_off(campaign: Campaign, profit: Profit) -> str:
    fewest, most = map(show_count, profit.best_rows_interval)
    if campaign.rows < profit.best_rows:
        best = show_count(profit.best_rows)
        return f"Without the {_limit_name(campaign)}, {best} rows would earn most."
    return f"The best number of rows could be anywhere from {fewest} to {most}."
