import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from tests.making import mixed_frame, table_of
from workbench.evaluation.dataset import HIDDEN
from workbench.model.insight.data.explore.bins import date_bins, number_bins
from workbench.model.insight.data.explore.profile import profile_column
from workbench.model.insight.data.explore.scope import find_scope
from workbench.model.problem.building import build_problem
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.setup import Setup
from workbench.runtime.steps import DropRepeats


def profile_of(columns, name="x", **setup):
    setup = Setup(**{"target": "y", **setup})
    preparation = Preparation(table_of(pd.DataFrame(columns))).with_steps(setup.steps)
    return profile_column(find_scope(preparation, setup, None), name)


def bar_names(bins):
    return [bins.names[bar] for bar in bins.bar_of_value]


def test_edges_are_round_and_a_far_value_has_an_open_bar():
    bins = number_bins(np.append(np.arange(200) / 100, [1e6, -50]))
    names = bar_names(bins)
    assert names[29:31] == ["0.2 to under 0.3", "0.3 to under 0.4"]
    assert names[-2:] == ["2 or more", "under 0"]


def test_whole_numbers_are_named_as_such():
    assert number_bins(np.array([1.0, 2, 2, 4])).names == ["1", "2", "3", "4"]
    assert bar_names(number_bins(np.arange(1950.0, 2025)))[7] == "1955 to 1959"


def test_a_long_tail_gets_growing_steps():
    amounts = np.random.default_rng(0).lognormal(5, 2, size=2_000)
    bins = number_bins(amounts)
    assert "200 to under 500" in bins.names
    assert np.bincount(bins.bar_of_value).max() < 0.25 * len(amounts)


def test_dates_fall_in_calendar_months():
    days = pd.date_range("2023-01-01", "2024-06-30")
    bins = date_bins((days - pd.Timestamp(0)).days.to_numpy(dtype=float))
    assert bar_names(bins) == list(days.strftime("%Y-%m"))


@pytest.mark.parametrize("seed", range(60))
def test_any_numbers_get_a_few_bars_in_order(seed):
    draws = np.random.default_rng(seed)
    values = draws.standard_cauchy(draws.choice([1, 17, 40, 3_000])) * 10.0 ** draws.integers(-9, 9)
    values[draws.random(len(values)) < draws.choice([0, 0.5, 0.99])] = 0
    reshape = [np.abs, np.round, np.negative, lambda values: values + 1e15][seed % 4]
    values = np.sort(reshape(values))
    bins = number_bins(values)
    assert (np.diff(bins.bar_of_value) >= 0).all()
    assert (bins.bar_of_value[0], bins.bar_of_value[-1]) == (0, len(bins.names) - 1)
    assert len(bins.names) <= 32


def test_rare_categories_share_a_bar_and_gaps_have_their_own():
    cells = [*["common"] * 30, *(f"rare {n % 15}" for n in range(30)), "", ""]
    profile = profile_of({"x": cells, "y": np.arange(62) % 2})
    assert (profile.bars[0], *profile.bars[-2:]) == ("common", "(7 others)", "(gaps)")
    assert profile.counts.tolist() == [30, *[2] * 8, 14, 2]


def test_shares_have_wilsons_interval_and_small_bars_are_unsure():
    y = [*["yes"] * 10, *["no"] * 30, "yes", "yes", "no", ""]
    profile = profile_of({"x": [*"a" * 40, *"b" * 4], "y": y})
    levels = profile.levels
    assert profile.counts.tolist() == [40, 4]
    assert levels.values[0] == pytest.approx([1 / 4, 2 / 3])
    assert levels.overall == pytest.approx([12 / 43])
    interval = binomtest(10, 40).proportion_ci(method="wilson")
    assert (levels.low[0, 0], levels.high[0, 0]) == pytest.approx(tuple(interval), abs=1e-4)
    assert levels.is_unsure.tolist() == [False, True]


def test_means_follow_weights_and_rates_follow_exposure():
    columns = {"x": [*"aabbb"], "y": [1.5, 3, 0, 0, 9], "w": [3, 1, 1, 1, 0], "e": [1, 2, 4, 1, 1]}
    assert profile_of(columns, weight="w").levels.values[0] == pytest.approx([0, 7.5 / 4])
    rates = profile_of(columns, weight="w", exposure="e").levels
    assert rates.values[0] == pytest.approx([0, 7.5 / 5])
    assert rates.high[0, 0] > 0


@pytest.mark.parametrize("target", ["gone", "same", "day"])
def test_a_column_is_shown_without_a_usable_target(target):
    columns = {"x": [*"aab"], "same": 1, "day": ["2024-01-13", "2024-01-14", "2024-01-15"]}
    profile = profile_of(columns, target=target)
    assert (profile.counts.tolist(), profile.levels) == ([2, 1], None)
    assert profile.why_no_levels


def test_rows_that_are_left_out_are_in_no_bar():
    columns = {"x": [*"aaaab"], "y": [1, 1, 0, 2, 0]}
    profile = profile_of(columns, steps=(DropRepeats(),), excluded=(3,))
    assert profile.bar_of_row.tolist() == [0, -1, 0, -1, 1]


def test_the_final_test_is_not_looked_at():
    table = table_of(mixed_frame())
    setup = Setup(target="y", hide_test=True)
    problem = build_problem(table, setup)
    scope = find_scope(Preparation(table), setup, problem)
    seen = problem.rows[problem.data.fold != HIDDEN].tolist()
    assert scope.rows.tolist() == scope.outcome.rows.tolist() == seen
    assert len(seen) < table.rows
    assert find_scope(Preparation(table), setup, None).outcome is None


def test_one_odd_row_does_not_squash_the_other_bars():
    y = [*np.linspace(0, 1, 40), *np.linspace(1, 2, 40), 30]
    _, high = profile_of({"x": [*"a" * 40, *"b" * 40, "c"], "y": y}).levels.extent()
    assert 1.5 < high < 5
