import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, mixed_frame, train
from workbench.model.export.export import model_state
from workbench.model.insight.use.call_list import to_act_on
from workbench.model.insight.use.campaign import plan_campaign
from workbench.model.insight.use.list_reasons import explain_list
from workbench.model.insight.use.listing import (
    file_listing,
    held_out_listing,
    with_ranges,
)
from workbench.model.insight.use.ranking import ranking_of
from workbench.model.problem.stakes import Stakes
from workbench.model.scoring.scoring import score_file

FRAME = mixed_frame().assign(id=[f"{number:04}" for number in range(200)], rank="gold")
PRICES = Stakes(hit_value=5, action_cost=3)


@pytest.fixture(scope="module")
def run():
    return train(FRAME, LINEAR, positive="yes")


def saved(listing, folder):
    listing.write(folder / "list.csv", np.arange(len(listing.positions)))
    return pd.read_csv(folder / "list.csv", dtype={"id": str})


def test_the_held_out_list_gives_each_row_its_own_answer(run, tmp_path):
    written = saved(held_out_listing(run), tmp_path)
    assert written.id.tolist() == FRAME.id.tolist()
    assert (written.prediction == FRAME.y).mean() == pytest.approx(run.result.scores["accuracy"])


def test_the_call_list_earns_what_the_campaign_says(run, tmp_path):
    listing = to_act_on(held_out_listing(run), PRICES)
    written = saved(listing, tmp_path)
    campaign = plan_campaign(ranking_of(run), PRICES)
    assert listing.words.endswith(f"for a profit of {campaign.profit.held_out:.0f}.")
    assert 5 * (written.y == "yes").sum() - 3 * len(written) == campaign.profit.held_out
    assert written["rank"].tolist() == list(range(1, len(written) + 1))
    assert set(written.rank_input) == {"gold"}
    assert written.probability_yes.is_monotonic_decreasing
    assert written.expected_profit.tolist() == pytest.approx(5 * written.probability_yes - 3)
    assert written.id.tolist() == FRAME.id[written.row - 1].tolist()


def test_a_budget_applies_to_the_scored_file(run, tmp_path):
    new = mixed_frame(400, seed=1).assign(id=[f"{number:04}" for number in range(400)], rank="gold")
    new.to_csv(tmp_path / "new.csv", index=False)
    scored = score_file(model_state(run), tmp_path / "new.csv")
    listing = to_act_on(file_listing(scored, run), Stakes(hit_value=5, action_cost=3, budget=90))
    likeliest = np.argsort(-scored.answer.values[:, run.problem.positive])[:30]
    assert saved(listing, tmp_path).id.tolist() == new.id[likeliest].tolist()
    assert "after spending 90" in listing.words
    hits = (new.y[likeliest] == "yes").sum()
    assert listing.words.endswith(f"They held {hits} hits, for a profit of {5 * hits - 90}.")


def test_an_empty_list_is_saved_with_its_headings(run, tmp_path):
    listing = to_act_on(held_out_listing(run), Stakes(hit_value=1, action_cost=3))
    assert "expected_profit" in saved(listing, tmp_path).columns
    assert listing.words.startswith("None of the 200 rows")


def test_rows_that_no_fold_held_out_are_counted():
    listing = held_out_listing(train(FRAME, LINEAR, folds=1))
    assert "160 other rows" in listing.notices[0]


def test_no_profit_is_promised_on_rows_that_the_model_has_seen(run, tmp_path):
    FRAME.to_csv(tmp_path / "old.csv", index=False)
    scored = score_file(model_state(run), tmp_path / "old.csv")
    listing = to_act_on(file_listing(scored, run), PRICES)
    assert f"trained on {len(listing.positions)} of them" in listing.words
    assert "profit" not in listing.words


def test_a_price_list_gives_each_row_its_own_range(tmp_path):
    run = train(mixed_frame(400, classes=0), LINEAR)
    written = saved(with_ranges(held_out_listing(run), 0.9), tmp_path)
    assert written.prediction.between(written.lower, written.upper).all()
    assert written.y.between(written.lower, written.upper).mean() == pytest.approx(0.9, abs=0.03)


def test_a_list_too_short_for_ranges_says_so():
    listing = with_ranges(held_out_listing(train(mixed_frame(30, classes=0), LINEAR)), 0.99)
    assert "lower" not in listing.added
    assert "99%" in listing.notices[0]


@pytest.mark.parametrize("cost", [1, 2, 3, 4])
def test_a_files_list_has_no_row_that_is_expected_to_lose(run, tmp_path, cost):
    mixed_frame(400, seed=1).to_csv(tmp_path / "new.csv", index=False)
    whole = file_listing(score_file(model_state(run), tmp_path / "new.csv"), run)
    listing = to_act_on(whole, Stakes(hit_value=5, action_cost=cost, budget=5000))
    assert listing.added["expected_profit"].min() >= 0
    assert "No more would pay" in listing.words


def test_the_reasons_to_act_all_speak_for_it(run):
    listing = to_act_on(held_out_listing(run), Stakes(head_count=150))
    explained = explain_list(listing, lambda share: None)
    values = explained.contributions.values
    assert (-values.min(axis=1) > values.max(axis=1)).any()
    for name in ("reason_1", "reason_2", "reason_3"):
        assert all("(+" in reason for reason in explained.listing.added[name] if reason)
    assert explained.contributions.totals == pytest.approx(listing.added["probability_yes"])


def test_a_range_goes_below_zero_only_with_its_prediction_and_a_notice():
    frame = mixed_frame(300, classes=0)
    listing = with_ranges(
        held_out_listing(train(frame.assign(y=np.exp(frame.y / 10)), LINEAR)), 0.9
    )
    is_below = listing.added["prediction"] < 0
    assert np.array_equal(listing.added["lower"] < 0, is_below)
    assert f"below zero in {is_below.sum()} rows" in listing.notices[0]
