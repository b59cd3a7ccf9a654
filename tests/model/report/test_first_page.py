import html
import re

import numpy as np
import pandas as pd

from tests.making import LINEAR, coin_flips, mixed_frame, planted_frame, train
from workbench.model.export.export import model_state
from workbench.model.insight.use.campaign import plan_campaign
from workbench.model.insight.use.ranking import ranking_of
from workbench.model.problem.stakes import Stakes
from workbench.model.report.report import report_html
from workbench.model.scoring.scoring import score_file


def first_page(run, **options):
    """The text under each heading."""
    page, _ = report_html(run, **options).split('<h1 class="method">')
    page = re.sub(r"<figure>.*?</figure>", "", page)
    parts = (part.split("</h2>") for part in page.split("<h2>")[1:])
    return {title: html.unescape(re.sub(r"<.*?>", " ", body)).strip() for title, body in parts}


def rare_events():
    draws = np.random.default_rng(0)
    x = draws.normal(size=3000).round(3)
    is_event = draws.random(3000) < 1 / (1 + np.exp(4.5 - x))
    noise = draws.normal(size=3000).round(3)
    return pd.DataFrame({"x": x, "noise": noise, "y": np.where(is_event, "yes", "no")})


def test_it_answers_five_questions_before_the_method():
    assert list(first_page(train(mixed_frame(classes=3), LINEAR))) == [
        "The question",
        "How good the answer is",
        "What to do",
        "What drives it",
        "What to beware of",
    ]


def test_with_rare_events_it_leads_with_the_ranking():
    run = train(rare_events(), LINEAR)
    assert run.result.scores["recall"] < 0.05
    page = first_page(run)
    top = np.argsort(-run.result.answer.values[:, run.problem.positive])[:300]
    is_event = run.y == run.problem.positive
    found = is_event[top].sum() / is_event.sum()
    assert f"10% of rows hold {found:.0%} of all" in page["How good the answer is"]
    assert "caught" not in page["How good the answer is"]
    assert "x: the chance would be" in page["What drives it"]
    assert "noise" not in page["What drives it"]
    assert f"only {is_event.sum()} rows of “yes”" in page["What to beware of"]


def test_with_stakes_it_says_whom_to_act_on():
    run = train(mixed_frame(), LINEAR)
    stakes = Stakes(hit_value=11, action_cost=3, budget=90)
    advice = first_page(run, stakes=stakes)["What to do"]
    profit = plan_campaign(ranking_of(run), stakes).profit.held_out
    assert "the budget is 90" in advice
    assert "likeliest 30 of the 200" in advice
    assert f"a profit of {profit:.0f}" in advice


def test_on_coin_flips_it_says_not_to_act():
    page = first_page(train(coin_flips(), LINEAR))
    assert "may be luck" in page["How good the answer is"]
    assert page["What to do"].startswith("Do not act")


def test_it_warns_of_a_weak_spot():
    warnings = first_page(train(planted_frame(), LINEAR))["What to beware of"]
    assert "plan is monthly" in warnings


def test_a_number_is_to_be_quoted_with_its_range():
    assert "9 in 10" in first_page(train(mixed_frame(classes=0), LINEAR))["What to do"]


def test_it_warns_that_the_scored_file_has_drifted(tmp_path):
    run = train(mixed_frame(), LINEAR)
    new = mixed_frame(seed=1)
    new.assign(a=new.a + 2).to_csv(tmp_path / "new.csv", index=False)
    scored = score_file(model_state(run), tmp_path / "new.csv")
    warnings = first_page(run, scored=scored)["What to beware of"]
    assert "In new.csv, 'a' " in warnings
    assert scored.drift.drifted[0].finding.says in warnings
