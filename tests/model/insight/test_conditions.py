"""A condition's words part the rows exactly as the condition does."""

import numpy as np
import pandas as pd
import pytest

from tests.making import block, mixed_frame, problem_of, train
from workbench.model.insight.conditions import Condition, ConditionWording, merged, sides_of_split

TOWNS = ["Ash"] * 5 + ["Bay"] * 4 + ["Cove"] * 3 + ["Dale"] * 2 + ["Elm", "Fen"]


def phrase(cells, feature=0, **limits):
    frame = pd.DataFrame({"x": list(cells) * 6})
    frame["y"] = np.arange(len(frame)) % 2
    problem = problem_of(frame, roles={"x": "input"})
    return ConditionWording(problem).phrase(Condition(feature=feature, **limits))


@pytest.mark.parametrize(
    ("cells", "limits", "says"),
    [
        ([3, 16, 17, 40], {"up_to": 16.5}, "is 16 or less"),
        ([3, 16, 17, 40], {"above": 16.5, "gaps": True}, "is over 16"),
        ([3, 16, 17, None], {"up_to": 16.5, "gaps": True}, "is 16 or less, or blank"),
        ([3, 4, 16, 17, 40], {"above": 3.5, "up_to": 16.5}, "is over 3 and up to 16"),
        ([0, 1], {"up_to": 0.5}, "is 0"),
        ([1950, 1984, 1985], {"up_to": 1984.5}, "is 1984 or less"),
        ([5, 8_912_345, 9_100_000], {"up_to": 9_006_172.5}, "is 9,000,000 or less"),
        ([0.1, 0.12341, 0.12349], {"up_to": 0.12345}, "is 0.12345 or less"),
        ([0.1, 0.29, 0.3], {"up_to": 0.295}, "is 0.29 or less"),
        ([-3.5, -1.26, -1.1], {"up_to": -1.18}, "is −1.2 or less"),
        ([1e-9, 2e-9, 4e-9], {"up_to": 3.1e-9}, "is 0.000000003 or less"),
        (["5%", "28%", "29%"], {"up_to": 28.5}, "is 28% or less"),
        ([1, 2, None], {"up_to": np.inf}, "is not blank"),
        ([1, 2, None], {"above": np.inf, "gaps": True}, "is blank"),
        (["No"] * 3 + ["Yes"] * 2 + ["No phone"], {"codes": frozenset({0, 1})}, "is No or Yes"),
        (TOWNS, {"codes": frozenset({1})}, "is Bay"),
        (TOWNS, {"codes": frozenset({0, 2}), "gaps": True}, "is Ash or Cove"),
        ([*TOWNS, None], {"codes": frozenset({0}), "gaps": True}, "is Ash or blank"),
        (TOWNS, {"codes": frozenset(range(1, 255))}, "is not Ash"),
        ([*TOWNS, None], {"codes": frozenset(range(1, 255))}, "is neither Ash nor blank"),
    ],
)
def test_conditions_read_as_people_say_them(cells, limits, says):
    assert phrase(cells, **limits).text == f"x {says}"


def test_a_long_set_is_shortened_and_kept_whole():
    words = phrase([*TOWNS, None], codes=frozenset({0, 1, 2, 3}))
    assert words.says == "is Ash, Bay or 2 others"
    assert words.says_in_full == "is Ash, Bay, Cove or Dale"


def test_dates_are_dates_and_their_parts_have_names():
    days = pd.date_range("2021-01-01", "2021-12-31").strftime("%Y-%m-%d")
    fourth_of_march = (pd.Timestamp("2021-03-04") - pd.Timestamp(0)).days
    assert phrase(days, up_to=fourth_of_march + 0.5).text == "x is 2021-03-04 or earlier"
    assert phrase(days, above=fourth_of_march + 0.5).text == "x is after 2021-03-04"
    assert phrase(days, feature=1, up_to=6.5).text == "x (month) is January to June"
    assert phrase(days, feature=2, above=5.5).text == "x (weekday) is Saturday or Sunday"


def test_a_time_of_day_is_kept_where_rows_differ_by_it():
    times = ["2021-03-04 08:00", "2021-03-04 09:10", "2021-03-04 10:20"]
    threshold = (pd.Timestamp("2021-03-04 09:45") - pd.Timestamp(0)) / pd.Timedelta(days=1)
    assert phrase(times, up_to=threshold).says == "is 2021-03-04 10:00:00 or earlier"


def test_no_row_changes_side_when_a_threshold_is_rounded():
    run = train(mixed_frame(300, classes=0), block("tree", max_depth=None), folds=1)
    wording = ConditionWording(run.problem)
    numeric = np.flatnonzero((run.model.column == 0) & np.isfinite(run.model.threshold))
    assert len(numeric) > 10
    values = run.problem.data.X[:, 0]
    for split in numeric:
        left, right = sides_of_split(run.model, split)
        shown = float(wording.phrase(left).says.split()[1].replace("−", "-"))
        np.testing.assert_array_equal(values <= shown, left.passes(values))
        np.testing.assert_array_equal(values > shown, right.passes(values))


def test_conditions_on_one_feature_merge():
    conditions = [
        Condition(feature=3, up_to=9, gaps=True),
        Condition(feature=1, codes=frozenset({0, 1, 2})),
        Condition(feature=3, above=2),
        Condition(feature=1, codes=frozenset({2, 5})),
    ]
    assert merged(conditions) == [
        Condition(feature=3, above=2, up_to=9),
        Condition(feature=1, codes=frozenset({2})),
    ]
