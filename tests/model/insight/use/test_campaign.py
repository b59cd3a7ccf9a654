import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, block, coin_flips, train
from workbench.model.insight.use.campaign import plan_campaign
from workbench.model.insight.use.campaign_wording import advice_in_words, outcome_in_words
from workbench.model.insight.use.ranking import ranking_of
from workbench.model.problem.stakes import Stakes

PRICES = Stakes(hit_value=11, action_cost=3)


def true_chances(frame):
    return 1 / (1 + np.exp(2 - 1.5 * frame.x.to_numpy()))


def offers(rows=600, seed=0):
    draws = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": draws.normal(size=rows).round(4)})
    return frame.assign(y=np.where(draws.random(rows) < true_chances(frame), "yes", "no"))


@pytest.fixture(scope="module")
def run():
    return train(offers(), LINEAR)


def profit_by_count(run):
    chances = run.result.answer.values[:, run.problem.positive]
    is_hit = (run.y == run.problem.positive)[np.argsort(-chances)]
    return np.append(0, (11 * is_hit - 3).cumsum())


def test_it_acts_on_the_rows_that_earned_most(run):
    campaign = plan_campaign(ranking_of(run), PRICES)
    profits = profit_by_count(run)
    assert campaign.rows == profits.argmax()
    assert campaign.profit.held_out == profits.max()
    assert campaign.profit.of_acting_on_all == profits[-1]
    assert campaign.profit.interval.low < campaign.profit.expected < profits.max()
    assert campaign.profit.best_rows_interval.low <= campaign.rows
    assert campaign.rows <= campaign.profit.best_rows_interval.high
    assert not campaign.are_chances_off


@pytest.mark.parametrize(
    ("limits", "rows", "named"),
    [
        ({"budget": 62}, 20, "budget"),
        ({"head_count": 15}, 15, "head count"),
        ({"budget": 62, "head_count": 500}, 20, "budget"),
    ],
)
def test_a_budget_or_a_head_count_ends_the_list(run, limits, rows, named):
    campaign = plan_campaign(ranking_of(run), Stakes(hit_value=11, action_cost=3, **limits))
    assert campaign.rows == rows
    assert campaign.profit.held_out == profit_by_count(run)[rows]
    assert f"Without the {named}" in outcome_in_words(campaign)


def test_a_budget_pays_for_all_that_it_should_despite_rounding():
    assert Stakes(action_cost=0.1, budget=0.3).most_actions == 3


def test_a_head_count_alone_gives_hits_and_no_profit(run):
    campaign = plan_campaign(ranking_of(run), Stakes(head_count=50))
    assert campaign.profit is None
    assert 11 * campaign.hits - 3 * 50 == profit_by_count(run)[50]


@pytest.mark.parametrize("stakes", [Stakes(), Stakes(hit_value=5), Stakes(budget=100)])
def test_without_enough_to_go_on_there_is_no_plan(run, stakes):
    assert plan_campaign(ranking_of(run), stakes) is None


def test_where_no_action_pays_it_says_so(run):
    campaign = plan_campaign(ranking_of(run), Stakes(hit_value=2, action_cost=3))
    assert campaign.profit.expected == 0
    assert advice_in_words(campaign).startswith("Act on nobody")


def test_the_interval_holds_the_true_profit_and_the_expectation_is_not_flattered():
    errors = []
    n_held = 0
    for seed in range(30):
        frame = offers(seed=seed)
        run = train(frame, LINEAR, folds=3)
        campaign = plan_campaign(ranking_of(run), PRICES)
        is_chosen = run.result.answer.values[:, run.problem.positive] >= campaign.least_chance
        truth = (11 * true_chances(frame)[run.rows[is_chosen]] - 3).sum()
        n_held += campaign.profit.interval.low <= truth <= campaign.profit.interval.high
        errors.append(campaign.profit.expected - truth)
    assert n_held >= 26
    assert abs(np.mean(errors)) < 2 * np.std(errors) / np.sqrt(len(errors))


def test_on_coin_flips_it_seldom_promises_a_profit():
    even = Stakes(hit_value=2, action_cost=1)
    runs = [train(coin_flips(seed=seed), LINEAR, folds=3) for seed in range(20)]
    profits = [plan_campaign(ranking_of(run), even).profit for run in runs]
    assert sum(profit.interval.low > 0 for profit in profits) <= 3


def test_chances_that_promise_too_much_are_noticed():
    run = train(offers(1500), block("linear", class_weight="balanced"))
    assert plan_campaign(ranking_of(run), PRICES).are_chances_off
