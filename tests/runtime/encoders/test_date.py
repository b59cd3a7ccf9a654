import numpy as np
import pytest

from workbench.runtime.encoders.date import date_part, telling_parts
from workbench.runtime.reading.dates import read_dates


@pytest.mark.parametrize(
    ("part", "value"), [("year", 2024), ("month", 3), ("weekday", 2), ("hour", 14)]
)
def test_the_parts_of_a_date_and_of_a_gap(part, value):
    days = read_dates(["2024-03-05 14:30", ""], day_first=True)
    np.testing.assert_array_equal(date_part(days, part), [value, np.nan])


@pytest.mark.parametrize(
    ("texts", "parts"),
    [
        (["2024-03-05", "2024-03-12", ""], ("elapsed",)),
        (["2024-03-05 08:00", "2024-03-06 09:00"], ("elapsed", "weekday", "hour")),
        ([""], ("elapsed",)),
    ],
)
def test_only_the_parts_that_vary_are_features(texts, parts):
    assert telling_parts(read_dates(texts, day_first=True)) == parts
