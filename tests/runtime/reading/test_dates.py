import numpy as np
import pytest

from workbench.runtime.reading.dates import (
    date_text,
    from_datetimes,
    read_date,
    read_dates,
    to_datetimes,
)


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05",
        "2024/3/5",
        "05.03.2024",
        "5/3/24",
        "5 Mar 2024",
        "05-Mar-24",
        "March 5, 2024",
        "Tuesday, 5th March 2024",
        "2024년 3월 5일",
    ],
)
def test_date_spellings(text):
    assert date_text(read_date(text, day_first=True)) == "2024-03-05"


@pytest.mark.parametrize("half", ["PM", "p.m.", "p.\xa0m."])
def test_a_time_of_day_is_kept(half):
    assert date_text(read_date(f"3/5/2024 2:30 {half}", day_first=False)) == "2024-03-05 14:30:00"


def test_a_day_that_does_not_exist_is_a_gap():
    assert np.isnan(read_date("2024-02-30", day_first=True))


def test_days_come_back_from_datetimes_exactly():
    days = read_dates(["1950-06-01 23:59:59", "2024-03-05 14:30", ""], day_first=True)
    np.testing.assert_array_equal(from_datetimes(to_datetimes(days)), days)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("12 Mär 2024", "2024-03-12"),
        ("12. Mrz 24", "2024-03-12"),
        ("Donnerstag, 3. Oktober 2024", "2024-10-03"),
        ("14-Dez-2023 08:30", "2023-12-14 08:30:00"),
        ("1er août 2024", "2024-08-01"),
        ("5 juil. 2024", "2024-07-05"),
        ("5 de enero de 2024", "2024-01-05"),
        ("5 giu 2024", "2024-06-05"),
        ("5 mei 2024", "2024-05-05"),
        ("5 października 2024 r.", "2024-10-05"),
        ("5 мая 2024", "2024-05-05"),
    ],
)
def test_months_in_other_languages(text, date):
    assert date_text(read_date(text, day_first=True)) == date


def test_a_start_that_two_months_share_is_no_month():
    assert np.isnan(read_date("5 jui 2024", day_first=True))
