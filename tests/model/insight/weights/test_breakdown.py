"""Who gets the weight: groups that are found, and shares by class and by column."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from tests.making import ADABOOST, block, mixed_frame, planted_frame, train
from workbench.model.insight.weights.breakdown import EVEN, MOST_BARS, Breakdown
from workbench.model.insight.weights.shares import percent


def trained(frame, design=ADABOOST, **setup):
    run = train(frame, design, folds=1, **setup)
    (history,) = run.histories.values()
    return run.problem, history


def weighted(training, weights):
    """A breakdown whose round 0 has those weights."""
    problem, history = training
    return Breakdown(problem, replace(history, log_weights=[np.log(weights)]))


def found_rows(shares):
    """Of each named group."""
    groups = [part for part in shares.parts if " is " in part.name]
    return [sorted(part.table_rows().tolist()) for part in groups]


def rows_where(mask):
    return np.flatnonzero(mask).tolist()


@pytest.fixture(scope="module")
def planted():
    return planted_frame()


@pytest.fixture(scope="module")
def training(planted):
    return trained(planted)


def test_a_planted_hard_group_is_found_and_named(planted, training):
    _, history = training
    is_hard = (planted.plan == "monthly") & (planted.age > 60)
    group = Breakdown(*training).groups(1).parts[0]
    assert group.name == "plan is monthly and age is over 60"
    assert sorted(group.table_rows()) == rows_where(is_hard)
    assert group.of_rows == pytest.approx(is_hard.mean())
    assert group.of_weight == pytest.approx(history.weights(1)[is_hard].sum())


@pytest.mark.parametrize("classes", [0, 4])
def test_it_is_found_among_many_classes_and_for_a_number(classes):
    frame = planted_frame(classes=classes)
    problem, history = trained(frame, block("adaboost", block("tree", max_depth=2), n_estimators=2))
    is_hard = ((frame.plan == "monthly") & (frame.age > 60)).to_numpy()
    rows = Breakdown(problem, history).groups(len(history)).parts[0].table_rows()
    assert is_hard[rows].mean() > 0.95


def test_several_groups_come_strongest_first_and_the_rest_last(planted, training):
    first = (planted.plan == "yearly") & (planted.y == "yes") & (planted.age <= 30)
    second = (planted.plan == "<b>free</b>") & planted.age.between(40, 50)
    shares = weighted(training, 1 + 7 * first.to_numpy() + 3 * second.to_numpy()).groups(0)
    assert found_rows(shares) == [rows_where(first), rows_where(second)]
    assert sorted(shares.parts[-1].table_rows()) == rows_where(~first & ~second)
    assert sum(part.of_weight for part in shares.parts) == pytest.approx(1)


def test_a_heavy_class_gets_no_needless_condition(planted, training):
    shares = weighted(training, np.where(planted.y == "yes", 4.0, 1.0)).groups(0)
    assert [part.name for part in shares.parts[:-1]] == ["y is yes"]


def test_gaps_dates_and_the_targets_size_make_groups():
    frame = mixed_frame(1000, classes=0)
    training = trained(frame)
    blank = weighted(training, np.where(frame.b.isna(), 5.0, 1.0)).groups(0)
    assert found_rows(blank) == [rows_where(frame.b.isna())]

    late = weighted(training, np.where(frame.day > "2023-01-01", 5.0, 1.0)).groups(0).parts[0]
    day = late.name.removeprefix("day is after ")
    assert sorted(late.table_rows()) == rows_where(frame.day > day)

    dear = weighted(training, np.where(frame.y > 120, 5.0, 1.0)).groups(0).parts[0]
    price = float(dear.name.removeprefix("y is over "))
    assert sorted(dear.table_rows()) == rows_where(frame.y > price)


def test_a_large_table_is_searched_in_a_sample_and_counted_in_full(planted, training, monkeypatch):
    monkeypatch.setattr("workbench.model.insight.weights.group_search.SEARCH_CELLS", 0)
    monkeypatch.setattr("workbench.model.insight.weights.group_search.FEWEST_SEARCH_ROWS", 500)
    is_hard = (planted.plan == "monthly") & (planted.age > 60)
    assert found_rows(Breakdown(*training).groups(1))[0] == rows_where(is_hard)


def test_even_weights_claim_nothing(training):
    breakdown = Breakdown(*training)
    groups = breakdown.groups(0)
    by_plan = breakdown.by_column("plan", 0)
    assert found_rows(groups) == []
    assert groups.sentence == by_plan.sentence == EVEN
    assert all(part.of_weight == pytest.approx(part.of_rows) for part in by_plan.parts)


@pytest.mark.parametrize("spread", [0.3, 1, 2.5])
def test_weights_that_owe_nothing_to_the_columns_name_no_group(planted, training, spread):
    for seed in range(10):
        weights = np.random.default_rng(seed).lognormal(0, spread, len(planted))
        shares = weighted(training, weights).groups(0)
        assert found_rows(shares) == []
        assert shares.parts[0].table_rows()[0] == weights.argmax()


@pytest.mark.parametrize("name", ["y", "colour"])
def test_shares_by_a_category_are_the_sums_of_the_engines_weights(name):
    frame = mixed_frame(classes=3)
    problem, history = trained(frame)
    expected = pd.Series(history.weights(5)).groupby(frame[name]).agg(["size", "sum"])
    parts = Breakdown(problem, history).by_column(name, 5).parts
    assert {part.name: part.of_weight for part in parts} == pytest.approx(expected["sum"].to_dict())
    assert {part.name: part.of_rows * 200 for part in parts} == pytest.approx(
        expected["size"].to_dict()
    )


@pytest.mark.parametrize("name", ["b", "day", "y"])
def test_a_numbers_bands_hold_each_row_once_and_rise(name):
    frame = mixed_frame(classes=0)
    problem, history = trained(frame)
    parts = Breakdown(problem, history).by_column(name, 5).parts
    rows = [part.table_rows() for part in parts]
    assert sorted(np.concatenate(rows)) == list(range(200))
    assert [part.of_weight for part in parts] == pytest.approx(
        [history.weights(5)[band].sum() for band in rows]
    )
    known = [frame[name][band] for band in rows if frame[name][band].notna().any()]
    assert len(known) > 8
    assert all(low.max() < high.min() for low, high in pairwise(known))


def test_of_many_categories_the_heaviest_are_shown():
    frame = mixed_frame(400).assign(shop=[f"shop {row % 40}" for row in range(400)])
    shares = weighted(trained(frame), np.where(frame.shop == "shop 39", 9.0, 1.0))
    parts = shares.by_column("shop", 0).parts
    assert len(parts) == MOST_BARS
    assert "shop 39" in [part.name for part in parts]
    assert sum(part.of_rows for part in parts) == pytest.approx(1)


def test_an_ignored_column_can_be_shown_but_names_no_group(planted):
    breakdown = weighted(
        trained(planted, roles={"plan": "ignored"}), np.where(planted.plan == "yearly", 5.0, 1.0)
    )
    assert breakdown.column_names[-1] == "plan"
    assert len(breakdown.by_column("plan", 0).parts) == 3
    assert found_rows(breakdown.groups(0)) == []


def test_the_most_uneven_column_is_one_of_the_hard_groups(planted):
    training = trained(planted, block("adaboost", n_estimators=1))
    assert Breakdown(*training).most_uneven_column() in ("plan", "age")


@pytest.mark.parametrize(
    ("design", "setup"),
    [
        (block("bagging", ADABOOST, n_estimators=2), {}),
        (ADABOOST, {"hide_test": True, "excluded": (0, 5)}),
    ],
)
def test_only_the_rows_that_adaboost_was_given_count(design, setup):
    problem, history = trained(mixed_frame(), design, **setup)
    parts = Breakdown(problem, history).by_column("colour", 0).parts
    rows = np.concatenate([part.table_rows() for part in parts])
    assert sorted(rows) == sorted(set(problem.rows[history.rows]))
    assert len(rows) < 190
    assert all(part.of_weight == pytest.approx(part.of_rows) for part in parts)


def test_a_corrected_row_counts_in_its_new_class():
    frame = mixed_frame()
    row = int((frame.y == "no").argmax())
    yes = trained(frame)[0].target.levels.index("yes")
    parts = Breakdown(*trained(frame, corrections=((row, yes),))).by_column("y", 1).parts
    assert [part.name for part in parts if row in part.table_rows()] == ["yes"]


def test_a_share_is_never_rounded_to_none_or_all():
    shares = [0, 0.0004, 0.031, 0.31, 0.996, 0.9999, 1]
    texts = ["0%", "under 0.1%", "3.1%", "31%", "99.6%", "over 99.9%", "100%"]
    assert [percent(share) for share in shares] == texts
